#include "arith/modulus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <boost/multiprecision/cpp_int.hpp>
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

/// The polynomial whose coefficients are the bits of a number, if the digits are of that radix.
std::optional<Modulus> from_digits(std::string_view digits, int radix, int degree_limit) {
    boost::multiprecision::cpp_int number;
    for (const char letter : digits) {
        if (letter == '_') continue;
        const std::size_t digit = std::string_view("0123456789abcdef", radix).find(letter);
        if (digit == digits.npos || number >> degree_limit != 0) return std::nullopt;
        number = number * radix + digit;
    }
    return Modulus::from_bits(Bits::from_hex(number.str(0, std::ios::hex)));
}

// Texts print coefficients as one number in any of four radixes, and a guess could be a wrong
// field.
void refuse_bare_number(std::string_view text, std::string_view digits, int degree_limit) {
    std::vector<std::string> readings;
    for (const auto& [radix, name] :
         {std::pair{10, "decimal"}, {2, "binary"}, {8, "octal"}, {16, "hex"}}) {
        const std::optional<Modulus> modulus = from_digits(digits, radix, degree_limit);
        if (modulus && modulus->exponents.size() > 1 && modulus->exponents.back() == 0) {
            readings.push_back(fmt::format("{} if it is {}", modulus->bits().to_hex(), name));
        }
    }
    if (readings.empty()) return;
    refuse(text, fmt::format("does not show its radix: write {}", fmt::join(readings, ", or ")));
}

/// Without one pair of brackets around it.
std::string_view unbracketed(std::string_view text) {
    for (const std::string_view pair : {"[]", "()", "{}"}) {
        if (text.starts_with(pair[0]) && text.ends_with(pair[1])) {
            return trim(text.substr(1, text.size() - 2));
        }
    }
    return text;
}

/// Of "1", "x", "x^74", "x**74", "x^{74}", or "x74" as it is copied from a page.
std::optional<std::int64_t> exponent_of_term(std::string_view term, char variable) {
    if (term == "1") return 0;
    if (!term.starts_with(variable)) return std::nullopt;
    term = trim(term.substr(1));
    if (term.empty()) return 1;
    term.remove_prefix(term.starts_with("**") ? 2 : term.starts_with('^') ? 1 : 0);
    return parse_integer(unbracketed(trim(term)));
}

/// A sum in any one letter, or a list of exponents.
Modulus parse_terms(std::string_view text, std::string terms, int degree_limit) {
    constexpr std::array superscripts{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    for (int i = 0; i < superscripts.size(); ++i) {
        boost::replace_all(terms, superscripts[i], std::to_string(i));
    }
    const std::size_t after_name = terms.find('=') + 1;  // of "f(x) =", and 0 if there is none
    terms = std::string(unbracketed(trim(std::string_view(terms).substr(after_name))));
    if (terms.empty()) refuse(text, "is empty");
    const auto variable = std::ranges::find_if(terms, boost::is_from_range('a', 'z'));
    const bool is_sum = variable != terms.end();
    const char separator = is_sum ? '+' : terms.find(',') != terms.npos ? ',' : ' ';
    Modulus modulus;
    for (std::string_view rest = terms;;) {
        const std::size_t end = rest.find(separator);
        const std::string_view term = trim(rest.substr(0, end));
        const auto exponent = is_sum ? exponent_of_term(term, *variable) : parse_integer(term);
        if (!exponent || *exponent < 0) {
            refuse(text, fmt::format("has the malformed term {}; write it as 233,74,0 or "
                                     "x^233+x^74+1, or in hex after 0x",
                                     quote(term)));
        }
        if (*exponent > degree_limit) refuse_degree(text, *exponent, degree_limit);
        modulus.exponents.push_back(static_cast<int>(*exponent));
        if (end == rest.npos) break;
        rest = trim(rest.substr(end + 1));
    }
    std::ranges::sort(modulus.exponents, std::greater{});
    return modulus;
}

Modulus parse_notation(std::string_view text, int degree_limit) {
    const std::string lower = boost::to_lower_copy(std::string(text));
    if (lower.starts_with("0x")) return Modulus::from_bits(Bits::from_hex(text));
    for (const auto& [prefix, radix] : {std::pair{"0b", 2}, {"0o", 8}}) {
        if (!lower.starts_with(prefix)) continue;
        if (const auto modulus = from_digits(lower.substr(2), radix, degree_limit)) return *modulus;
        refuse(text,
               fmt::format("is no number of radix {} and degree up to {}", radix, degree_limit));
    }
    refuse_bare_number(text, lower, degree_limit);
    return parse_terms(text, lower, degree_limit);
}

}  // namespace

std::string Modulus::to_string() const {
    return fmt::format("{}", fmt::join(exponents, ","));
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
    const Modulus modulus = parse_notation(text, degree_limit);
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
