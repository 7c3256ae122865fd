"""A plugin for a Python that has no JAX: `pytest -p tests.without_jax` skips each test that fails on importing it.

Such a test still runs as far as that import. If a child process makes it, the test must not hide its stderr.
"""

import re
import traceback

import pytest

_MISSING = re.compile(r"No module named \W*(jax|optax|pgx)\b")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if report.failed and _MISSING.search(report.longreprtext):
        _skip(report, collector, "the whole file needs JAX")
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.failed and call.excinfo:
        said = "".join(traceback.format_exception(call.excinfo.value)) + report.capstderr
        if _MISSING.search(said):
            _skip(report, item, "needs JAX")
    return report


def _skip(report, node, reason):
    report.outcome, report.longrepr = "skipped", (str(node.path), 1, reason)
