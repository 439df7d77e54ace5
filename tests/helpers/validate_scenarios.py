"""validate_scenarios.py SCHEMA FILE...: asks an independent validator about each YAML document."""

import json
import sys

import jsonschema  # type: ignore[import]
import yaml  # type: ignore[import]

with open(sys.argv[1], encoding="utf-8") as schema_file:
    schema = json.load(schema_file)
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)

valid = 0
for path in sys.argv[2:]:
    with open(path, "rb") as file:
        for document in yaml.load_all(file, yaml.CSafeLoader):
            error = next(validator.iter_errors(document), None)
            if error:
                print(f"{path}: {error.message}")
            else:
                valid += 1
print(valid, "valid")
