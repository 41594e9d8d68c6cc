#pragma once

#include <optional>
#include <string_view>

namespace gfsim::explore {

/// A number as a paper prints it, whose digits say how exact it is.
struct PrintedNumber {
    double value;
    /// The digits after the decimal point, less the exponent.
    int decimals;

    /// Whether `exact` rounds to it, and is within 5% of it. Two significant digits ensure the
    /// latter, but one alone would let 2 stand for 1.6.
    bool stands_for(double exact) const;
};

/// Reads "18.80", "3,728", "3 728", "18,80" and "1.5e-3". Empty if the text is no number.
std::optional<PrintedNumber> read_printed_number(std::string_view text);

}  // namespace gfsim::explore
