import pytest
from faces import Portraits


@pytest.fixture(scope='module')
def portraits(shared):
    """It also provides the models, so that no test downloads one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv('VFOA_MODELS', str(shared / 'models'))
        yield Portraits(shared / 'data/pointing04')
