import numpy  # noqa: F401
from threadpoolctl import threadpool_info, threadpool_limits

from shotseek.blas import one_blas_thread


def threads():
    return {library["num_threads"] for library in threadpool_info()}


def test_overlapping_holders_leave_the_threads_as_they_found_them():
    with threadpool_limits(2):
        before = threads()
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert threads() == {1}
        second.__exit__(None, None, None)
        assert threads() == before
