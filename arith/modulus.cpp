#include "arith/modulus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace gfsim::arith {
namespace {

[[noreturn]] void refuse(std::string_view text, const std::string& cause) {
    throw BadInput(fmt::format("the polynomial {} {}", quote(text), cause));
}

[[noreturn]] void refuse_degree(std::string_view text, std::int64_t degree, int degree_limit) {
    refuse(text, fmt::format("has degree {}, which is not from 2 to {}", degree, degree_limit));
}

/// The exponent of "1", "x" or "x^74".
std::optional<std::int64_t> exponent_of_term(std::string_view term) {
    if (term == "1") return 0;
    if (!term.starts_with('x') && !term.starts_with('X')) return std::nullopt;
    term = trim(term.substr(1));
    if (term.empty()) return 1;
    if (!term.starts_with('^')) return std::nullopt;
    return parse_integer(trim(term.substr(1)));
}

std::vector<int> parse_terms(std::string_view text, int degree_limit) {
    const bool is_sum = text.find_first_of("xX") != text.npos;
    std::string_view terms = text;
    if (terms.starts_with('[') && terms.ends_with(']')) terms = terms.substr(1, terms.size() - 2);
    if (trim(terms).empty()) refuse(text, "is empty");
    std::vector<int> exponents;
    for (std::size_t start = 0; start <= terms.size();) {
        const std::size_t end = std::min(terms.find(is_sum ? '+' : ',', start), terms.size());
        const std::string_view term = trim(terms.substr(start, end - start));
        const auto exponent = is_sum ? exponent_of_term(term) : parse_integer(term);
        if (!exponent || *exponent < 0) {
            refuse(text, fmt::format("has the malformed term {}; write it as 233,74,0 or "
                                     "x^233+x^74+1, or in hex after 0x",
                                     quote(term)));
        }
        if (*exponent > degree_limit) refuse_degree(text, *exponent, degree_limit);
        exponents.push_back(static_cast<int>(*exponent));
        start = end + 1;
    }
    std::ranges::sort(exponents, std::greater{});
    return exponents;
}

}  // namespace

std::string Modulus::to_string() const {
    std::string text;
    for (const int exponent : exponents) {
        text += (text.empty() ? "" : ",") + std::to_string(exponent);
    }
    return text;
}

Bits Modulus::bits() const {
    Bits coefficients(degree() + 1);
    for (const int exponent : exponents) coefficients.set(exponent);
    return coefficients;
}

Modulus Modulus::from_bits(const Bits& coefficients) {
    Modulus modulus;
    for (int i = coefficients.bit_length() - 1; i >= 0; --i) {
        if (coefficients[i]) modulus.exponents.push_back(i);
    }
    return modulus;
}

Modulus parse_modulus(std::string_view text, int degree_limit) {
    text = trim(text);
    const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
    const Modulus modulus = is_hex ? Modulus::from_bits(Bits::from_hex(text))
                                   : Modulus{parse_terms(text, degree_limit)};
    if (modulus.exponents.empty()) refuse(text, "is zero");
    const auto repeated = std::ranges::adjacent_find(modulus.exponents);
    if (repeated != modulus.exponents.end()) {
        refuse(text, fmt::format("has the term x^{} twice", *repeated));
    }
    if (modulus.degree() < 2 || modulus.degree() > degree_limit) {
        refuse_degree(text, modulus.degree(), degree_limit);
    }
    if (modulus.exponents.back() != 0) refuse(text, "has no constant term, so x divides it");
    return modulus;
}

void require_degree(int m) {
    if (m < 2 || m > max_degree) {
        throw BadInput(fmt::format("m is {}, but must be from 2 to {}", m, max_degree));
    }
}

}  // namespace gfsim::arith
