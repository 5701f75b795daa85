"""Reading the keys of problem.yaml that say which languages are accepted, and how programs are built."""

from dataclasses import replace

from harness.formats.schema import ProblemFile
from harness.formats.yaml_file import Location, YamlFile
from harness.programs.languages import LANGUAGES, language_named
from harness.programs.settings import LanguageSettings, is_allowed_flag
from harness.support.text import did_you_mean, excerpt


def language_settings(file: YamlFile, given: ProblemFile, inherited: LanguageSettings) -> LanguageSettings:
    """Returns the inherited settings with the file's own keys in their place."""
    settings = replace(inherited, **given.model_dump(include={"recursion_limit", "supply_headers"}, exclude_unset=True))
    if given.python_packages is not None:
        settings = replace(settings, python_packages=tuple(sorted(set(given.python_packages))))
    if given.languages is not None:
        names = [_language(file, ("languages", index), name) for index, name in enumerate(given.languages)]
        settings = replace(settings, languages=tuple(dict.fromkeys(names)))
    flags = dict(inherited.flags)
    for name, listed in given.flags.items():
        language = _language(file, ("flags", name), name)
        flags[language] = tuple(flag for words in listed for flag in words.split())
        for flag in flags[language]:
            if not is_allowed_flag(language, flag):
                raise file.error(
                    ("flags", name),
                    f"{excerpt(flag, 80)} is not a flag that a problem may give for {LANGUAGES[language].title}; "
                    "docs/reference/languages.md lists those that it may",
                )
    return replace(settings, flags=flags)


def _language(file: YamlFile, location: Location, name: str) -> str:
    if language := language_named(name):
        return language
    raise file.error(location, f"{excerpt(name, 80)} is not a known language; {did_you_mean(name, LANGUAGES)}")
