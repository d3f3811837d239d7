"""One way to run a job in each language, so that a case is written once."""

import dataclasses
import re
from contextlib import contextmanager

import numpy as np
import pytest

import pcgm
from tools import run

INPUTS = ["A", "B", "C", "M", "values", "X", "Y", "path"]
INDEX_ARGUMENTS = {"F1", "F2", "fixed", "start", "landmarks", "candidates"}
INDEX_FIELDS = {"map", "faces", "sample_pairs", "doubtful", "correspondences", "template_shape"}
INDEX_FIELDS |= {"suggested_templates", "duplicate_of", "groups"}
# Python's classes tell fewer kinds apart than the statuses do.
PYTHON_ERRORS = {"infeasible": pcgm.InfeasibleError, "out_of_memory": MemoryError, "io": OSError}


class Refusal(Exception):
    """A driver's "STATUS MESSAGE"."""


class Driven:
    """A language whose driver speaks the text of request.h. Fields come back flat, from 0."""

    def __init__(self, command, first=0):
        self.command, self.first = command, first

    def __call__(self, job, **arguments):
        lines = [job]
        for name, value in arguments.items():
            if np.isscalar(value):
                lines.append(f"text {name} {value}")
                continue
            matrix = np.asarray(value, float) + self.first * (name in INDEX_ARGUMENTS)
            rows, cols = (*matrix.shape, 1)[:2]
            text = " ".join(map(repr, matrix.ravel().tolist()))
            text = text.replace("inf", "Inf").replace("nan", "NaN")
            lines.append(f"matrix {name} {rows} {cols} {text}")
        fields = {}
        for line in run(*self.command, given="\n".join(lines) + "\n").splitlines():
            name, _, rest = line.partition(" ")
            if name == "error":
                raise Refusal(rest)
            is_index = name.split(".")[-1] in INDEX_FIELDS
            is_index |= (job, name) == ("sample_kernel", "vertices")
            values = np.array(rest.split(), float) - self.first * is_index
            fields[name] = np.append(fields.get(name, []), values)
        return fields

    def refuses(self, status, message, from_one=None):
        """Expects a status and a message, which is `from_one` where indices count from 1."""
        message = from_one if self.first and from_one else message
        return pytest.raises(Refusal, match=f"^{status} .*{re.escape(message)}")


class Python:
    """The same for the Python package."""

    def __call__(self, job, **given):
        inputs = [given.pop(name) for name in INPUTS if name in given]
        meshes = [(given.pop(f"V{k}"), given.pop(f"F{k}")) for k in (1, 2) if f"V{k}" in given]
        if "n" in given:
            inputs.append((given.pop("n"), given.pop("m")))
            job = job.replace("bound", "bound_from_hessian")
        elif job == "convexity_bound" and len(inputs) == 1:
            job += "_from_eigenvalues"
        inputs += [meshes] if job == "match_collection" else meshes
        fields = {}
        _flatten("", getattr(pcgm, job)(*inputs, **given), fields)
        return fields

    @contextmanager
    def refuses(self, status, message, from_one=None):
        with pytest.raises(PYTHON_ERRORS.get(status, ValueError), match=re.escape(message)):
            yield


def _flatten(name, value, fields):
    if dataclasses.is_dataclass(value):
        value = vars(value)
    elif isinstance(value, tuple):
        value = value._asdict()
    if isinstance(value, dict):
        for key, part in value.items():
            _flatten(f"{name}.{key}".lstrip("."), part, fields)
    elif isinstance(value, list):
        for part in value:
            _flatten(name, part, fields)
    elif not isinstance(value, str):
        fields[name] = np.append(fields.get(name, []), value)
