import pytest

from shop.tax import with_tax


@pytest.mark.parametrize(("percent", "gross"), [(0, 1000), (7, 1070), (19, 1190)])
def test_adds_tax(percent, gross):
    assert with_tax(1000, percent) == gross


def test_rounds_down():
    assert with_tax(99, 19) == 117
