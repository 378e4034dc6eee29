from harness import PROJECT


def test_demo(repo):
    """The demo itself checks each command's exit code."""
    output = repo.run(PROJECT / "examples/demo").out
    assert "1 failed, 1 passed" in output
    assert "FAILED tests/test_checkout.py::test_large_order_ships_free" in output
    assert "\nsmoke/receipt.sh\nweb/price.test.mjs\n" in output
