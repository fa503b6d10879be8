"""What `--help` and the reference show for each command. The ids are those of the fire-safety fixture."""

_ALL = """
init fire-safety --template lesson
import lesson.md questions.gift
import slides.pptx --dry-run
export --out questions.xlsx
project
plan show
plan diff
plan version --note "Sent to the client"
plan approve --by "Head of safety"
sources add policy.md
sources list
sources search fire doors
sources read policy.md --page 1
sources checked welcome
media import exit-sign.png --credit "Site team" --licence "CC BY 4.0"
media list --unused
media replace media/exits.svg new-plan.svg
media convert media/drill.mov
media rename media/exits.svg floor-plan.svg
media credit media/exits.svg --credit "Site team"
media prune --dry-run
media illustrate "A corridor with a green exit sign" --name corridor
captions convert drill.srt drill.vtt
captions list media/drill.vtt
captions check
captions edit media/drill.vtt 2 --text "Leave by the nearest exit."
captions add media/drill.vtt --text "Close the door." --start 0:12 --end 0:14.5
captions remove media/drill.vtt 2
captions attach media/drill.vtt media/drill.mp4
captions shift media/drill.vtt 1.5 --from 2
captions transcribe media/drill.mp4 --download
narration status
narration from-notes welcome --use
narration voices --language fr
narration sample --text "Know two ways out." --download
narration generate welcome exits
narration align welcome
narration cue map "floor plan"
narration approve
approve
translate status
translate export --language fr --out fr.xlf
translate import fr.xlf
translate auto --language fr
translate approve --language fr
review export --out for-the-client.html
review import comments.json
review list --state open
review add intro "Name both exits here."
review reply c-x7k2 "Both are named now."
review resolve c-x7k2
review reopen c-x7k2
validate --strict
look welcome --width 360
look welcome --answer q1=wrong --theme dark
fit --width 360
screenshot --out pictures
build
build --format scorm12 --out fire-safety.zip
test --format scorm12
history
history --chats --since 30d
diff b2
undo
undo b2 --only intro --dry-run
undo --since b1 --yes
redo
blame intro
restore intro --before b2
studio
chat --agent claude
chat -m "Add a question to each screen"
chats list
chats show first-draft
chats delete first-draft --yes
demo
mark "Shorten the introduction"
end-turn b3
tools list syllaba_update
tools guide
tools skills
tools call syllaba_read --args '{"id": "intro"}'
agents list
agents install
agents update
agents hook
mcp serve --section basics
mcp serve --read-only --http 8765
mcp inspect --read-only
mcp install claude-desktop --dry-run
mcp bundle --out syllaba.mcpb
token create reviewer --read-only
token list
token revoke reviewer
git install
git settle
git merge base.json ours.json theirs.json course.json
relink
doctor --dry-run
gc --before 90d --dry-run
backup ../fire-safety.zip
docs pass mark
docs --page undo
"""


def examples_of(words: str) -> list[str]:
    """For a command such as `syllaba media import`. A group has those of its commands."""
    lines = (f"syllaba {line}" for line in _ALL.strip().splitlines())
    return [line for line in lines if f"{line} ".startswith(f"{words} ")]
