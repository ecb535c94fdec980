"""JUnit XML. A test case fails exactly if its finding fails the run."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from recipelint.model.findings import NOT_READ, Report, Severity
from recipelint.model.places import Place
from recipelint.model.printable import printable
from recipelint.reports.lines import in_words, where
from recipelint.reports.summary import summary_line

_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def render_junit(report: Report, with_notes: bool, fail_on: Severity | None, strict: bool) -> str:
    suite = Element("testsuite", name="recipelint")

    def add(rule: str, at: Place, outcome: str, message: str, text: str = "") -> None:
        # CI servers fold cases that have one name.
        name = f"{rule} at {where(at, with_column=True)} [{len(suite) + 1}]"
        case = SubElement(suite, "testcase", name=name, classname=printable(at.path))
        SubElement(case, outcome, message=message).text = text

    for finding in report.shown(with_notes):
        outcome = "failure" if finding.level.at_least(fail_on or Severity.ERROR) else "skipped"
        add(
            finding.rule,
            finding.at,
            outcome,
            f"{finding.level}: {finding.message}",
            in_words(finding),
        )
    for item in report.undecided:
        add(item.rule, item.at, "failure" if strict else "skipped", f"undecided: {item.reason}")
    for path, message in report.errors:
        add(NOT_READ, Place(path), "error", message)
    if not len(suite):
        SubElement(suite, "testcase", name="no findings", classname="recipelint")
    suite.set("tests", str(len(suite)))
    for attribute, outcome in _COUNTS.items():
        suite.set(attribute, str(len(suite.findall(f"testcase/{outcome}"))))
    SubElement(suite, "system-out").text = summary_line(report, with_notes)
    root = Element("testsuites")
    root.append(suite)
    indent(root)
    # GitHub's runner acts on `##[` anywhere in a log.
    return tostring(root, xml_declaration=True).decode().replace("##[", "#&#35;[") + "\n"
