import re

import pytest

from reference.flip import tools as flip
from reference.maze import tools as maze


@pytest.mark.parametrize(
    ("problem", "params"),
    [
        (maze, {"max_rows": 10, "max_records": 149, "max_cases": 1, "repeated_edges": False, "no_way": -1}),
        (maze, {"max_rows": 200, "max_columns": 200, "max_records": 10_000, "max_keys": 1000, "no_way": "无解"}),
        (maze, {"max_rows": 1, "max_columns": 1, "max_colours": 0, "max_records": 0, "max_keys": 0}),
        (flip, {"rows": 1, "columns": 20, "no_way": -1}),
        (flip, {"rows": 5}),
    ],
)
def test_parameters_that_can_be_served(problem, params):
    assert problem.check_parameters(params) is None


@pytest.mark.parametrize(
    ("problem", "params", "complaint"),
    [
        (maze, {"max_colors": 5}, "there is no parameter 'max_colors'; did you mean 'max_colours'?"),
        (maze, {"max_rows": 201}, "max_rows is 201, but must be a whole number from 1 to 200"),
        (maze, {"max_cases": 0}, "max_cases is 0, but must be a whole number from 1 to 1000"),
        (maze, {"max_keys": "5"}, "max_keys is '5', but must be a whole number"),
        (maze, {"max_keys": True}, "max_keys is True, but must be a whole number"),
        (maze, {"max_keys": 5.0}, "max_keys is 5.0, but must be a whole number"),
        (maze, {"repeated_edges": 1}, "repeated_edges is 1, but must be true or false"),
        (maze, {"max_colours": 16}, "is 163,840,000, but must be at most 100,000,000"),
        (maze, {"no_way": False}, "put it in quotes"),
        (maze, {"no_way": None}, "no_way is None, but must be a text or a whole number"),
        (maze, {"no_way": ""}, "must be one line of 1 to 100 printable characters"),
        (flip, {"no_way": "no\nway"}, "must be one line"),
        (flip, {"no_way": 'a "b"'}, "no double quote and no backslash"),
        (flip, {"size": 3}, "there is no parameter 'size'; the parameters are rows, columns, no_way"),
        (flip, {"cols": 3}, "did you mean 'columns'?"),
        (flip, {"rows": 0}, "rows is 0, but must be a whole number from 1 to 20"),
        (flip, {"rows": 3, "columns": 7}, "rows * columns is 21, but a board may have at most 20 cells"),
    ],
)
def test_parameters_that_cannot(problem, params, complaint):
    with pytest.raises(ValueError, match=re.escape(complaint)):
        problem.check_parameters(params)
