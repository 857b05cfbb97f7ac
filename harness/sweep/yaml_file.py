"""Reading a YAML file without YAML 1.1's surprises."""

import re
from itertools import count
from pathlib import Path
from typing import ClassVar

import yaml

from signoff.fixtures.errors import SignoffError

MAX_BYTES = 256 * 1024
MAX_VALUES = 100_000  # aliases can make a small file vast
TAG = "tag:yaml.org,2002:"


class _Loader(yaml.SafeLoader):
    """Numbers are decimal: 010 is not 8, 1:30 is not 90, and 1e6 is not text. Dates are text."""

    yaml_implicit_resolvers: ClassVar = {  # type: ignore[misc]
        first: [rule for rule in rules if rule[0] in (TAG + "null", TAG + "bool", TAG + "merge")]
        for first, rules in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


_Loader.add_implicit_resolver(TAG + "int", re.compile(r"[-+]?\d[\d_]*$"), None)
_Loader.add_implicit_resolver(
    TAG + "float", re.compile(r"[-+]?(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?$"), None
)
_Loader.add_constructor(TAG + "int", lambda _, node: int(node.value.replace("_", "")))


def read_yaml(path: Path) -> object:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise SignoffError(f"{path} is larger than {MAX_BYTES // 1024} KiB.")
        loader = _Loader(content)
        root = loader.get_single_node()
        if root is None:
            return None
        _check(path, root, count())
        return loader.construct_document(root)
    except OSError as error:
        raise SignoffError(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.reader.ReaderError as error:
        raise SignoffError(
            f"{path} is not UTF-8 text: {error.reason} at position {error.position}."
        ) from None
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        where = f", line {mark.line + 1}," if mark else ""
        problem = " ".join(filter(None, [error.context, error.problem]))
        odd = set((mark and mark.buffer) or "") & set("\t\N{NO-BREAK SPACE}")
        advice = " Use plain spaces, not tabs or no-break spaces." if odd else ""
        raise SignoffError(f"{path}{where} is not valid YAML: {problem}.{advice}") from None
    except (ValueError, RecursionError) as error:
        raise SignoffError(f"{path} is not valid YAML: {error}.") from None


def _check(path: Path, node: yaml.Node, visits: "count[int]") -> None:
    if next(visits) > MAX_VALUES:
        raise SignoffError(f"{path} holds more than {MAX_VALUES:,} values.")
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _check(path, item, visits)
    elif isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if str(key.value) in seen:
                line = key.start_mark.line + 1
                raise SignoffError(f"{path}, line {line}: {key.value} is given twice.")
            seen.add(str(key.value))
            _check(path, value, visits)
