"""Names and notes that any format can hold."""

import re

# XML forbids most of these, a line break would end an EDL comment, and surrogates stand for
# the bytes of a file name that is not UTF-8.
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def writable(text: object) -> str:
    return _UNWRITABLE.sub("\ufffd", str(text))
