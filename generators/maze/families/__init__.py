"""The families of the suite, one module a group or two. A family is `(seed, params, **args) -> text or None`."""
