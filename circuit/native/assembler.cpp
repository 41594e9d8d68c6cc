#include "circuit/native/assembler.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <tuple>
#include <utility>

namespace gfsim::circuit::native {
namespace {

constexpr std::size_t first_code_bytes = 32768;

Limb shifted(Limb value, int shift) {
    return shift >= 0 ? value << shift : value >> -shift;
}

}  // namespace

void Sum::add(const Sum& other, int to) {
    for (const Piece& piece : other.pieces_) {
        add({piece.source, piece.from, piece.to + to, piece.width});
    }
}

Sum Sum::part(int from, int width) const {
    Sum kept;
    for (const Piece& piece : pieces_) {
        const int first = std::max(piece.to, from);
        const int end = std::min(piece.to + piece.width, from + width);
        kept.add({piece.source, piece.from + first - piece.to, first - from, end - first});
    }
    return kept;
}

Sum Sum::wrapped(int width) const {
    Sum sum;
    for (int at = 0, end = this->width(); at < end; at += width) sum.add(part(at, width));
    return sum;
}

int Sum::width() const {
    int end = 0;
    for (const Piece& piece : pieces_) end = std::max(end, piece.to + piece.width);
    return end;
}

Assembler::Assembler(engine::Arena& arena, Isa isa)
    : CodeGenerator(first_code_bytes, Xbyak::AutoGrow),
      arena_(arena),
      isa_(isa),
      base_(arena.limbs(2 * reach_limbs) + reach_limbs) {
    setDefaultJmpNEAR(true);
}

std::uint8_t* Assembler::vectors(int count) {
    const std::size_t bytes = std::size_t{vector_bytes} * count;
    std::size_t room = bytes + wide_vector_bytes - sizeof(Limb);
    void* first = arena_.limbs(room / sizeof(Limb));
    return static_cast<std::uint8_t*>(std::align(wide_vector_bytes, bytes, first, room));
}

Limb* Assembler::scratch(int limbs) {
    if (scratch_used_ + limbs > scratch_.size()) {
        const std::size_t size = 2 * (scratch_.size() + limbs);
        scratch_ = {arena_.limbs(size), size};
        scratch_used_ = 0;
    }
    return &scratch_[std::exchange(scratch_used_, scratch_used_ + limbs)];
}

Xbyak::RegExp Assembler::near(const void* address) {
    const auto target = reinterpret_cast<std::intptr_t>(address);
    const std::intptr_t distance = target - reinterpret_cast<std::intptr_t>(base_);
    if (std::in_range<std::int32_t>(distance)) return rdi + distance;
    mov(r11, target);
    return r11;
}

Xbyak::Address Assembler::constant(Limb value) {
    const Limb*& kept = constants_[value];
    if (kept == nullptr) kept = arena_.limbs_of({&value, 1});
    return at(kept);
}

// Regular logic has few different shuffles, and sharing them keeps them in the cache.
Xbyak::Address Assembler::constant(std::span<const std::uint8_t> vector) {
    const std::size_t size = vector.size();
    const auto key = [&](const std::uint8_t* bytes) {
        return std::string_view(reinterpret_cast<const char*>(bytes), size);
    };
    auto known = vector_constants_.find(key(vector.data()));
    if (known == vector_constants_.end()) {
        constexpr int at_once = 256;
        free_vectors_ = free_vectors_.subspan(free_vectors_.size() % size);
        if (free_vectors_.empty())
            free_vectors_ = {vectors(at_once), std::size_t{at_once} * vector_bytes};
        std::ranges::copy(vector, free_vectors_.begin());
        known = vector_constants_.emplace(key(free_vectors_.data()), free_vectors_.data()).first;
        free_vectors_ = free_vectors_.subspan(size);
    }
    return ptr[near(known->second)];
}

void Assembler::keep_only(const Xbyak::Reg64& reg, Limb mask) {
    if (mask == ~Limb{0}) return;
    if (mask == 0xff) return movzx(reg.cvt32(), reg.cvt8());
    if (std::in_range<std::uint32_t>(mask)) return and_(reg.cvt32(), mask);
    and_(reg, constant(mask));
}

void Assembler::copy_limbs(const Limb* from, Limb* to, int limbs) {
    for (int i = 0; i < limbs; ++i) {
        mov(rax, at(from + i));
        mov(at(to + i), rax);
    }
}

void Assembler::copy_by_vectors(const Limb* from, Limb* to, int limbs) {
    int done = 0;
    for (const auto& [vector, size] : {std::pair<Xbyak::Xmm, int>{ymm0, 4}, {xmm0, 2}}) {
        for (; done + size <= limbs; done += size) {
            vmovdqu(vector, ptr[near(from + done)]);
            vmovdqu(ptr[near(to + done)], vector);
        }
    }
    copy_limbs(from + done, to + done, limbs - done);
}

void Assembler::test_zero(Value value) {
    if (value.limb_count() == 1) return cmp(at(value.limbs), 0);
    mov(rax, at(value.limbs));
    for (int i = 1; i < value.limb_count(); ++i) or_(rax, at(value.limbs + i));
}

void Assembler::store(const Sum& sum, Limb* out, int limbs) {
    parts_.clear();
    for (const Piece& piece : sum.pieces()) split(piece);
    const auto kind = [](const Part& part) {
        return std::tuple(part.out_limb, -std::abs(part.shift), part.shift, part.mask);
    };
    std::ranges::sort(parts_, {}, kind);
    auto part = parts_.begin();
    for (int limb = 0; limb < limbs; ++limb) {
        bool begun = false;
        for (; part != parts_.end() && part->out_limb == limb; begun = true) {
            const auto first = part;
            while (part != parts_.end() && kind(*part) == kind(*first)) ++part;
            if (begun && first->shift == 0 && first->mask == ~Limb{0}) {
                for (const Part& whole : std::span(first, part)) xor_(rax, at(whole.source));
                continue;
            }
            load_alike(begun ? rcx : rax, {first, part});
            if (begun) xor_(rax, rcx);
        }
        begun ? mov(at(out + limb), rax) : mov(at(out + limb), 0);
    }
}

Value Assembler::stored(const Sum& sum) {
    if (sum.pieces().size() == 1) {
        const auto [source, from, to, width] = sum.pieces().front();
        if (to == 0 && width == source.width) return source;
    }
    Value value{nullptr, sum.width()};
    Limb* const limbs = scratch(value.limb_count());
    store(sum, limbs, value.limb_count());
    value.limbs = limbs;
    return value;
}

// A part that needs no mask gets a full one, so that more parts are alike.
void Assembler::split(const Piece& piece) {
    for (int done = 0; done < piece.width;) {
        const int from = piece.from + done;
        const int to = piece.to + done;
        const int width = std::min({64 - from % 64, 64 - to % 64, piece.width - done});
        const int shift = to % 64 - from % 64;
        const Limb possible_ones = low_ones(piece.source.width - from / 64 * 64);
        const Limb mask = low_ones(width) << (to % 64);
        const bool needs_mask = (shifted(possible_ones, shift) & ~mask) != 0;
        parts_.push_back({to / 64, shift, needs_mask ? mask : ~Limb{0},
                          piece.source.limbs + from / 64, possible_ones});
        done += width;
    }
}

void Assembler::load_alike(const Xbyak::Reg64& reg, std::span<const Part> parts) {
    const auto [out_limb, shift, mask, source, possible_ones] = parts.front();
    if (parts.size() == 1 && shift <= 0 && shift % 8 == 0 && (mask == 0xff || mask == 0xffff)) {
        const auto* const first = reinterpret_cast<const std::uint8_t*>(source) - shift / 8;
        return movzx(reg.cvt32(), (mask == 0xff ? byte : word)[near(first)]);
    }
    // A rotation loads and shifts in one instruction, if no bit that wraps around is kept.
    const Limb wrapped = std::rotl(possible_ones, shift) ^ shifted(possible_ones, shift);
    if (parts.size() == 1 && shift != 0 && (wrapped & mask) == 0) {
        rorx(reg, at(source), -shift & 63);
    } else {
        mov(reg, at(source));
        for (const Part& part : parts.subspan(1)) xor_(reg, at(part.source));
        if (shift > 0) shl(reg, shift);
        if (shift < 0) shr(reg, -shift);
    }
    keep_only(reg, mask);
}

}  // namespace gfsim::circuit::native
