"""Which standard header of C or C++ declares a name, and which headers a compiler's messages call for."""

import re

_DECLARED_IN = {
    "string.h": "memset memcpy memmove memcmp memchr strlen strcmp strncmp strcpy strncpy strcat strncat strchr "
    "strrchr strstr strtok strdup strspn strcspn",
    "limits.h": "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN LLONG_MAX LLONG_MIN ULLONG_MAX CHAR_BIT",
    "float.h": "DBL_MAX DBL_MIN DBL_EPSILON FLT_MAX FLT_MIN FLT_EPSILON",
    "stdio.h": "printf scanf puts getchar putchar sprintf snprintf sscanf fprintf fscanf fgets fputs fopen fclose "
    "fflush freopen stdin stdout stderr EOF FILE",
    "stdlib.h": "malloc calloc realloc free qsort bsearch atoi atol atoll atof strtol strtoll strtod abs labs llabs "
    "rand srand exit system",
    "math.h": "sqrt cbrt pow fabs ceil floor round exp log log2 log10 sin cos tan asin acos atan atan2 hypot fmod M_PI",
    "ctype.h": "isalpha isdigit isalnum isspace isupper islower ispunct toupper tolower",
    "time.h": "time clock time_t clock_t CLOCKS_PER_SEC",
    "stdint.h": "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t",
    "stdbool.h": "bool true false",
    "assert.h": "assert",
    "algorithm": "sort stable_sort next_permutation prev_permutation min_element max_element reverse unique fill "
    "lower_bound upper_bound binary_search count_if find_if",
    "numeric": "accumulate iota gcd lcm partial_sum",
    "iostream": "cin cout cerr endl",
    "iomanip": "setw setprecision setfill",
    "sstream": "stringstream istringstream ostringstream",
    "fstream": "ifstream ofstream",
    "limits": "numeric_limits",
    "functional": "function",
    "queue": "queue priority_queue",
    "map": "map multimap",
    "set": "set multiset",
} | {name: name for name in ("array", "bitset", "deque", "list", "stack", "string", "tuple", "vector")}
_DECLARED_IN |= {name: name for name in ("unordered_map", "unordered_set")}
HEADER_OF = {name: header for header, names in _DECLARED_IN.items() for name in names.split()}

_DIAGNOSTIC = re.compile(r"(?m)^[^\n:]+:\d+:\d+: (?:error|warning|note): (.*)")
_SUGGESTED = re.compile(r"(?:defined in header '|include '|include the header )<([a-z_]+(?:\.h)?)>")
_UNKNOWN = re.compile(
    r"'(\w+)' (?:was not declared|undeclared|does not name a|is not a member of 'std'|in namespace 'std' does not)"
    r"|(?:undeclared identifier|unknown type name|no (?:template|member) named|declaration of function"
    r"|undeclared function) '(\w+)'"
    r"|'std::(?:__cxx11::)?(?:basic_)?(\w+)[^\n]*(?:incomplete type|undefined template)"
)


def called_for(messages: str, language: str) -> set[str]:
    """Returns the standard headers that declare what the compiler found undeclared."""
    headers: set[str | None] = set()
    for text in _DIAGNOSTIC.findall(messages):
        if found := _UNKNOWN.search(text):
            headers.add(HEADER_OF.get(found[1] or found[2] or found[3]))
        headers.update(map(_plain_name, _SUGGESTED.findall(text)))
    return {header for header in headers if header and (language == "cpp" or header.endswith(".h"))}


def spelling(header: str, language: str) -> str:
    """Returns the name to include. In C++ that is <cstring> for <string.h>, which declares `std::strlen` too."""
    return f"c{header.removesuffix('.h')}" if language == "cpp" and header.endswith(".h") else header


def _plain_name(header: str) -> str:
    return f"{header[1:]}.h" if header.startswith("c") and f"{header[1:]}.h" in _DECLARED_IN else header
