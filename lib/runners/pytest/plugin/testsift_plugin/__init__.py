"""testsift's pytest plug-in. It needs only pytest and the standard library, and selects nothing.

hooks      the entry point: `-p testsift_plugin.hooks`
part       which tests to run, and what became of them
ranked     the order of a run, likeliest to fail first
owners     who is at work: a test, a wide-scoped fixture, or neither
order      the second pass, which runs the tests backwards
recording  joins the next three in one process, be it pytest or a child of a test
lines, reads, children    what is watched
journal, project          where it is written, and which files count
"""
