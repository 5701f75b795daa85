// A checker written by judge-harness: it compares tokens under the rule in the constants above.
// It is called as a testlib checker is: compare INPUT OUTPUT ANSWER.
#include <cctype>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

static bool is_space(int byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// A token, or a run of whitespace where that counts. Empty at the end of the file.
static std::string next_piece(FILE *file) {
    std::string piece;
    int byte = getc(file);
    while (!SPACE_SENSITIVE && is_space(byte)) byte = getc(file);
    for (const bool spaces = is_space(byte); byte != EOF && is_space(byte) == spaces; byte = getc(file))
        piece += char(CASE_SENSITIVE ? byte : tolower(byte));
    ungetc(byte, file);
    return piece;
}

// Only finite decimal numbers: strtod alone would also take inf, nan and hexadecimal.
static bool read_number(const std::string &piece, double &number) {
    if (piece.empty() || piece.find_first_not_of("0123456789+-.eE") != std::string::npos) return false;
    char *end;
    number = strtod(piece.c_str(), &end);
    return *end == 0 && std::isfinite(number);
}

// A negative tolerance is none.
static bool matches(const std::string &wanted, const std::string &given) {
    double right, offered;
    if (wanted == given) return true;
    if (!read_number(wanted, right) || !read_number(given, offered)) return false;
    if (ABSOLUTE_TOLERANCE < 0 && RELATIVE_TOLERANCE < 0) return false;
    const double allowed = std::fmax(std::fmax(ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE * std::fabs(right)), 0);
    if (std::fabs(offered - right) <= allowed) return true;
    // An error equal to the tolerance is accepted, though in binary 0.100001 - 0.1 is a little over 1e-6.
    const long double exact = strtold(wanted.c_str(), nullptr), other = strtold(given.c_str(), nullptr);
    const long double rounding = LDBL_EPSILON * (std::fabs(exact) + std::fabs(other)) + 2 * DBL_EPSILON * allowed;
    return std::fabs(other - exact) <= allowed + rounding;
}

int main(int argc, char **argv) {
    FILE *output = argc > 3 ? fopen(argv[2], "rb") : nullptr;
    FILE *answer = argc > 3 ? fopen(argv[3], "rb") : nullptr;
    if (!output || !answer) {
        fputs("FAIL cannot read the output or the answer\n", stderr);
        return 3;
    }
    for (long long position = 1;; position++) {
        const std::string wanted = next_piece(answer), given = next_piece(output);
        if (!matches(wanted, given)) {
            fprintf(stderr, "wrong answer at token %lld\n", position);
            return 1;
        }
        if (wanted.empty()) {
            fputs("ok the output matches\n", stderr);
            return 0;
        }
    }
}
