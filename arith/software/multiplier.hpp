#pragma once

#include <memory>
#include <string>

#include "arith/software/words.hpp"

namespace gfsim::arith::software {

/// One algorithm on one kind of word, with its tables and working arrays made.
class Multiplier {
public:
    virtual ~Multiplier() = default;

    virtual std::string variant() const = 0;
    virtual std::int64_t memory_bits() const = 0;

    virtual void load(const Bits& a, const Bits& b) = 0;
    /// The part that is counted and timed. It leaves the operands as they were.
    virtual void multiply() = 0;
    virtual Bits product() const = 0;
};

template <template <typename> class Algorithm, typename Machine>
std::unique_ptr<Multiplier> make_on(const Parameters& parameters, bool counting) {
    if (counting) return std::make_unique<Algorithm<BasicWord<Machine, true>>>(parameters);
    return std::make_unique<Algorithm<BasicWord<Machine, false>>>(parameters);
}

template <template <typename> class Algorithm>
std::unique_ptr<Multiplier> make_multiplier(const Parameters& parameters, bool counting) {
    switch (parameters.word_bits) {
    case 8:
        return make_on<Algorithm, std::uint8_t>(parameters, counting);
    case 16:
        return make_on<Algorithm, std::uint16_t>(parameters, counting);
    case 32:
        return make_on<Algorithm, std::uint32_t>(parameters, counting);
    default:
        return make_on<Algorithm, std::uint64_t>(parameters, counting);
    }
}

/// These take parameters that have been checked and completed.
std::unique_ptr<Multiplier> make_bit_level(const Parameters& parameters, bool counting);
std::unique_ptr<Multiplier> make_vector_level(const Parameters& parameters, bool counting);
std::unique_ptr<Multiplier> make_efficient(const Parameters& parameters, bool counting);
std::unique_ptr<Multiplier> make_composite(const Parameters& parameters, bool counting);
std::unique_ptr<Multiplier> make_toeplitz(const Parameters& parameters, bool counting);
std::unique_ptr<Multiplier> make_karatsuba(const Parameters& parameters, bool counting);

}  // namespace gfsim::arith::software
