import time

import psutil


def is_gone(pid):
    """A killed process takes a moment to die, and stays listed as a zombie where nothing reaps it."""
    for _ in range(200):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False
