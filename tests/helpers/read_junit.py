"""Prints what expat finds in a JUnit file, as JSON, after checking the file's own totals."""
import json
import sys
from xml.etree import ElementTree

root = ElementTree.parse(sys.argv[1]).getroot()
for group in [root, *root]:
    for total, tag in ("tests", "testcase"), ("failures", "failure"), ("errors", "error"):
        assert int(group.attrib[total]) == len(list(group.iter(tag))), (group.attrib, total)
json.dump([{**case.attrib,
            "outcome": " ".join(child.tag for child in case),
            "text": "".join(case.itertext())}
           for case in root.iter("testcase")], sys.stdout)
