"""What holds on conda-forge is not taken for granted on another channel."""

from tests.requirements.toys import case, findings


def test_a_bootstrap_script_has_options_of_its_own(tmp_path):
    script = "./{} --prefix=$PREFIX --without-libraries=python"
    assert findings(tmp_path, "malformed-flag", case(script.format("bootstrap.sh"))) == []
    assert len(findings(tmp_path, "malformed-flag", case(script.format("configure")))) == 1
