"""What the tests of reports share."""

from harness import BUILD, ROOT, ProgramTest

TRACES = ROOT / "tests/reports"
HOSTILE = "</script><b a=\"&'\">]]>\\??!\x017é"
HOSTILE_SHOWN = HOSTILE.replace("\x01", "\\x01")
SHOUT = "</script><img src=x> <!-- ]]> &amp; \\x1B[31m \\xFF {{data}}"


def corpus_trace(subject):
    return min((ROOT / "corpus" / subject).glob("*.trace"))


class ReportTest(ProgramTest):
    """Runs the checker of tests/reports/subjects.cpp, unless told otherwise."""

    program = BUILD / "tests/reports/report_subjects"
