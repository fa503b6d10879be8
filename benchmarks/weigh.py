"""`weigh.py REPORT COMMAND…` runs the command and writes its peak resident memory, in bytes, to REPORT."""

import resource
import subprocess
import sys

status = subprocess.call(sys.argv[2:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
with open(sys.argv[1], "w") as report:
    report.write(str(peak if sys.platform == "darwin" else peak * 1024))
sys.exit(status)
