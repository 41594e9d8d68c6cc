#pragma once

// The papers that the architectures follow.

namespace gfsim::arch::sources {

constexpr const char* azarderakhsh =
    "Azarderakhsh and Mozaffari-Kermani, \"High-Performance Two-Dimensional Finite Field "
    "Multiplication and Exponentiation for Cryptographic Applications\"";
constexpr const char* bernstein = "Bernstein, \"Batch binary Edwards\"";
constexpr const char* canright = "Canright, \"A Very Compact S-Box for AES\"";
constexpr const char* choi =
    "Choi, Kim, Lee and Kim, \"Implementation and Analysis of Elliptic Curve Cryptosystems over "
    "Polynomial basis and ONB\"";
constexpr const char* fan_hasan =
    "Fan and Hasan, \"Alternative to the Karatsuba Algorithm for Software Implementation of "
    "GF(2^n) Multiplication\"";
constexpr const char* lopez_dahab =
    "López and Dahab, \"Fast Multiplication on Elliptic Curves over GF(2^m) without "
    "Precomputation\"";
constexpr const char* reyhani_hasan =
    "Reyhani-Masoleh and Hasan, \"Fast Normal Basis Multiplication Using General Purpose "
    "Processors\"";
constexpr const char* shu =
    "Shu, Kwon and Gaj, \"FPGA Accelerated Tate Pairing Based Cryptosystems over Binary Fields\"";

}  // namespace gfsim::arch::sources
