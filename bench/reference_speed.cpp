// Times the reference's multiplication and inversion on the NIST fields beside OpenSSL and NTL, and
// prints one JSON value. Needs libcrypto and libntl.
//
// Each library runs the same dependent chain, x <- x * y or x <- 1 / x + y, in place and through
// its fastest public call. The chains must end on the same value. The libraries take turns, so that
// a change of load touches all alike, and each figure is the median of the rounds in CPU time.
#include <NTL/GF2X.h>
#include <NTL/version.h>
#include <fmt/core.h>
#include <openssl/bn.h>
#include <openssl/crypto.h>

#include <algorithm>
#include <ctime>
#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>
#include <random>

#include "arith/polynomial_field.hpp"

namespace {

using gfsim::Bits;
using gfsim::arith::Modulus;

constexpr int rounds = 15;

/// Lowest first.
std::vector<unsigned char> bytes_of(const Bits& value) {
    std::vector<unsigned char> bytes(8 * value.words().size());
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = value.words()[i / 8] >> (i % 8 * 8);
    return bytes;
}

class OurChain {
public:
    OurChain(const Modulus& modulus, Bits x, Bits y)
        : field_(modulus), x_(std::move(x)), y_(std::move(y)) {}

    void multiply() { field_.ring().multiply(x(), x(), y_.words().data()); }
    void invert() {
        field_.invert(x(), x());
        x_ ^= y_;
    }
    bool bit(int index) const { return x_[index]; }

private:
    std::uint64_t* x() { return x_.mutable_words().data(); }

    gfsim::arith::PolynomialField field_;
    Bits x_;
    Bits y_;
};

class OpensslChain {
public:
    OpensslChain(const Modulus& modulus, const Bits& x, const Bits& y)
        : exponents_(modulus.exponents),
          modulus_(number(modulus.bits())),
          x_(number(x)),
          y_(number(y)) {
        exponents_.push_back(-1);
    }

    void multiply() {
        BN_GF2m_mod_mul_arr(x_.get(), x_.get(), y_.get(), exponents_.data(), context_.get());
    }
    void invert() {
        BN_GF2m_mod_inv(x_.get(), x_.get(), modulus_.get(), context_.get());
        BN_GF2m_add(x_.get(), x_.get(), y_.get());
    }
    bool bit(int index) const { return BN_is_bit_set(x_.get(), index) != 0; }

private:
    using Number = std::unique_ptr<BIGNUM, decltype(&BN_free)>;

    static Number number(const Bits& value) {
        const std::vector<unsigned char> bytes = bytes_of(value);
        return {BN_lebin2bn(bytes.data(), static_cast<int>(bytes.size()), nullptr), BN_free};
    }

    std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> context_{BN_CTX_new(), BN_CTX_free};
    std::vector<int> exponents_;
    Number modulus_;
    Number x_;
    Number y_;
};

class NtlChain {
public:
    NtlChain(const Modulus& modulus, const Bits& x, const Bits& y)
        : modulus_(polynomial(modulus.bits())), x_(polynomial(x)), y_(polynomial(y)) {}

    void multiply() { NTL::MulMod(x_, x_, y_, modulus_); }
    void invert() {
        NTL::InvMod(x_, x_, modulus_.val());
        x_ += y_;
    }
    bool bit(int index) const { return NTL::IsOne(NTL::coeff(x_, index)) != 0; }

private:
    static NTL::GF2X polynomial(const Bits& value) {
        const std::vector<unsigned char> bytes = bytes_of(value);
        return NTL::GF2XFromBytes(bytes.data(), std::ssize(bytes));
    }

    NTL::GF2XModulus modulus_;
    NTL::GF2X x_;
    NTL::GF2X y_;
};

template <typename Chain, typename Step>
double time_ns(Chain& chain, Step step, int steps) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < steps; ++i) step(chain);
    return 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / steps;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

template <typename Step>
nlohmann::json race(int m, Step step, int steps) {
    std::mt19937_64 generator(m);
    const Modulus modulus = gfsim::arith::default_modulus(m);
    const Bits x = Bits::random(m, generator);
    const Bits y = Bits::random(m, generator);
    OurChain ours(modulus, x, y);
    OpensslChain openssl(modulus, x, y);
    NtlChain ntl(modulus, x, y);
    std::vector<double> our_ns;
    std::vector<double> openssl_ns;
    std::vector<double> ntl_ns;
    for (int round = 0; round < rounds; ++round) {
        our_ns.push_back(time_ns(ours, step, steps));
        openssl_ns.push_back(time_ns(openssl, step, steps));
        ntl_ns.push_back(time_ns(ntl, step, steps));
    }
    for (int i = 0; i < m; ++i) {
        if (ours.bit(i) != openssl.bit(i) || ours.bit(i) != ntl.bit(i)) {
            throw std::runtime_error(fmt::format("the libraries disagree in GF(2^{})", m));
        }
    }
    return {{"m", m},
            {"gfsim_ns", median(our_ns)},
            {"openssl_ns", median(openssl_ns)},
            {"ntl_ns", median(ntl_ns)},
            {"speedup_over_openssl", median(openssl_ns) / median(our_ns)},
            {"speedup_over_ntl", median(ntl_ns) / median(our_ns)}};
}

}  // namespace

int main() try {
    nlohmann::json result{{"isa", gfsim::name_of(gfsim::active_isa())},
                          {"openssl", OpenSSL_version(OPENSSL_VERSION_STRING)},
                          {"ntl", NTL_VERSION}};
    for (const int m : {163, 233, 283, 409, 571}) {
        result["multiply"].push_back(race(m, [](auto& chain) { chain.multiply(); }, 30000));
        result["invert"].push_back(race(m, [](auto& chain) { chain.invert(); }, 600));
    }
    std::cout << result.dump(2) << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
