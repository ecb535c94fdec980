"""What one rule tells a packager about a small feedstock, as lines of text."""

from tests.conda.feedstock import VARIANTS, feedstock
from tests.helpers import check, edited

WINDOWS = {"win": {"target_platform": "win-64", "cuda_compiler_version": "None", "mpi": "msmpi"}}
#: Branches that no variant takes, that only the build machine decides, and that nothing can.
UNBUILT = "if [[ $target_platform == linux-s390x ]]; then\n%s\nfi"
IF_FILE = "if [ -f VERSION ]; then\n%s\nfi"
UNREAD = "if [[ $(cat VERSION) == 2 ]]; then\n%s\nfi"


def report_on(folder, rule, script="", files=(), variants=VARIANTS):
    report = check(feedstock(folder, script, files, variants), "--select", rule)
    assert report["errors"] == []
    return report


def told(folder, rule, script="", files=(), variants=VARIANTS):
    """Each finding as `file:line severity: message. Fix (line: remark) [variants]`."""
    report = report_on(folder, rule, script, files, variants)
    undecided = [each for each in report["undecided"] if each["rule"] == rule]
    return [
        f"{f['path']}:{f['line']} {f['severity']}: {f['message']}. {f['fix']}"
        + "".join(f" ({r['line']}: {r['message']})" for r in f["related"])
        + f" [{' '.join(f['variants'])}]"
        for f in report["findings"]
    ] + [f"{u['path']}:{u['line']} undecided: {u['reason']}" for u in undecided]


def mended(folder, finding):
    """The text of a finding's file after its edits; None if it has none."""
    if not finding["edits"]:
        return None
    return edited((folder / finding["path"]).read_text(), finding)
