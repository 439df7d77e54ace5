"""Prints the text that expat finds in each element of an XML file that has a given tag, as JSON."""
import json
import sys
from xml.etree import ElementTree

json.dump([leaf.text for leaf in ElementTree.parse(sys.argv[1]).iter(sys.argv[2])], sys.stdout)
