import os
import stat

import pytest

from bayesnet.errors import InputError
from bayesnet.storage.atomic import check_writable, replacing


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt, KeyboardInterrupt), (OSError(28, "full"), InputError)],
)
def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path, failure, raised):
    target = tmp_path / "result.txt"
    target.write_text("old")
    with pytest.raises(raised), replacing(target, None) as scratch:
        scratch.write_text("half")
        raise failure
    assert target.read_text() == "old"
    assert list(tmp_path.iterdir()) == [target]


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions and links")
def test_permissions_and_links_behave_as_for_a_plain_write(tmp_path):
    plain, target, link = tmp_path / "plain", tmp_path / "target", tmp_path / "link"
    plain.write_text("x")
    with replacing(target, None) as scratch:
        scratch.write_text("first")
    assert target.stat().st_mode == plain.stat().st_mode

    target.chmod(0o600)
    link.symlink_to(target)
    with replacing(link, None) as scratch:
        scratch.write_text("second")
    assert link.is_symlink() and target.read_text() == "second"
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


def test_impossible_paths_are_named(tmp_path):
    with pytest.raises(InputError, match=r"no folder .*absent"):
        check_writable(tmp_path / "absent" / "x.nc", None)
    with pytest.raises(InputError, match="is a folder"):
        check_writable(tmp_path, None)
