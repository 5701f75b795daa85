// A checker written by judge-harness: it compares tokens under the rule that is defined above.
// It is called as a testlib checker is: compare INPUT OUTPUT ANSWER.
#include <cctype>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

enum Mode { TOKENS, LINE_TOKENS, LINES, EXACT };
// A negative tolerance is none.
struct Rule { Mode mode; bool case_sensitive, space_sensitive; double absolute, relative; };
static Rule rule = USUAL_RULE;

static bool is_space(int byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// A run of whitespace, less what the rule does not mind.
static std::string spacing(const std::string &run, bool first, bool last) {
    std::string kept;
    if (rule.mode == TOKENS) return rule.space_sensitive ? run : "";
    if (rule.mode == LINE_TOKENS) return first || last ? "" : run.find_first_of("\r\n") == run.npos ? " " : "\n";
    if (rule.mode == LINES && last) return "";
    for (size_t at = 0; at < run.size(); at++) {
        if (run[at] == '\n' && rule.mode == LINES) kept.erase(kept.rfind('\n') + 1);
        if (run.compare(at, 2, "\r\n") != 0) kept += run[at];
    }
    if (last && !kept.empty() && kept[kept.size() - 1] == '\n') kept.erase(kept.size() - 1);
    return kept;
}

// A token, or a run of whitespace where that counts. Empty at the end of the file.
static std::string next_piece(FILE *file, bool first) {
    std::string piece;
    int byte = getc(file);
    const bool spaces = is_space(byte);
    for (; byte != EOF && is_space(byte) == spaces; byte = getc(file))
        piece += char(rule.case_sensitive ? byte : tolower(byte));
    ungetc(byte, file);
    if (spaces) piece = spacing(piece, first, byte == EOF);
    return spaces && piece.empty() ? next_piece(file, false) : piece;
}

#ifdef OTHER_RULES
// A case is known by the CRC-32 of its input followed by its answer.
static void choose_rule(const char *input, const char *answer) {
    const char *paths[] = {input, answer};
    unsigned sum = ~0u;
    for (const char *path : paths) {
        FILE *file = fopen(path, "rb");
        for (int byte; file && (byte = getc(file)) != EOF;) {
            sum ^= byte;
            for (int bit = 0; bit < 8; bit++) sum = sum >> 1 ^ (sum & 1) * 0xEDB88320u;
        }
    }
    switch (~sum) { OTHER_RULES }
}
#endif

// Only finite decimal numbers: strtod alone would also take inf, nan and hexadecimal.
static bool read_number(const std::string &piece, double &number) {
    if (piece.empty() || piece.find_first_not_of("0123456789+-.eE") != std::string::npos) return false;
    char *end;
    number = strtod(piece.c_str(), &end);
    return *end == 0 && std::isfinite(number);
}

static bool matches(const std::string &wanted, const std::string &given) {
    double right, offered;
    if (wanted == given) return true;
    if (!read_number(wanted, right) || !read_number(given, offered)) return false;
    if (rule.absolute < 0 && rule.relative < 0) return false;
    const double allowed = std::fmax(std::fmax(rule.absolute, rule.relative * std::fabs(right)), 0);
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
#ifdef OTHER_RULES
    choose_rule(argv[1], argv[3]);
#endif
    for (long long position = 1;; position++) {
        const std::string wanted = next_piece(answer, position == 1), given = next_piece(output, position == 1);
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
