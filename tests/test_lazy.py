import gc

import pytest

from tussock.lazy import collection_paused


@pytest.mark.parametrize(("enabled", "frozen"), [(True, False), (True, True), (False, False)])
def test_pausing_collection_leaves_the_program_s_own_choices(enabled, frozen):
    (gc.enable if enabled else gc.disable)()
    (gc.freeze if frozen else gc.unfreeze)()
    try:
        with pytest.raises(ImportError), collection_paused():
            assert not gc.isenabled()
            raise ImportError([[] for _ in range(20_000)])
        assert (gc.isenabled(), gc.get_freeze_count() > 0) == (enabled, frozen)
    finally:
        gc.unfreeze()
        gc.enable()
