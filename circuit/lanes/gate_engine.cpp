#include "circuit/lanes/gate_engine.hpp"

#include <algorithm>
#include <cstring>

#include "base/integers.hpp"

namespace gfsim::circuit {
namespace {

constexpr std::uint64_t in_every_lane(bool value) {
    return value ? ~std::uint64_t{0} : 0;
}

}  // namespace

GateEngine::GateEngine(const FlatNetlist& flat, Keep keep, Isa isa)
    : flat_(flat),
      limbs_per_slot_((isa >= Isa::avx512 ? lanes::wide_slot_bytes : lanes::narrow_slot_bytes) / 8),
      program_(lanes::compile(flat, 8 * limbs_per_slot_, keep == Keep::every_net)),
      memory_(
          ceil_div(std::size_t{8} * limbs_per_slot_ * (program_.slot_count + 1), sizeof(Line))) {
#if defined(__x86_64__)
    if (isa != Isa::portable) runner_ = isa >= Isa::avx512 ? lanes::run_avx512 : lanes::run_avx2;
#endif
    std::ranges::fill(slot(high_net), in_every_lane(true));
}

void GateEngine::set_reset(bool high) {
    settled_ = false;
    std::ranges::fill(slot(reset_net), in_every_lane(high));
}

void GateEngine::set_input(int port, const Bits& value) {
    for (int bit = 0; bit < value.width(); ++bit) {
        std::ranges::fill(input_lanes(port, bit), in_every_lane(value[bit]));
    }
}

void GateEngine::set_input(int port, int lane, const Bits& value) {
    const std::uint64_t mask = std::uint64_t{1} << (lane % 64);
    for (int bit = 0; bit < value.width(); ++bit) {
        std::uint64_t& limb = input_lanes(port, bit)[lane / 64];
        limb = (limb & ~mask) | (in_every_lane(value[bit]) & mask);
    }
}

std::span<std::uint64_t> GateEngine::input_lanes(int port, int bit) {
    settled_ = false;
    return slot(flat_.inputs[port] + bit);
}

void GateEngine::set_level(int port, std::span<const std::uint64_t> lanes) {
    // Writing an input makes the engine settle again.
    if (std::ranges::equal(lanes, slot(flat_.inputs[port]).first(lanes.size()))) return;
    std::ranges::copy(lanes, input_lanes(port, 0).begin());
}

void GateEngine::step() {
    settle();
    const std::size_t flip_flops = flat_.first_gate - flat_.first_flip_flop;
    std::memcpy(slot(flat_.first_flip_flop).data(), slot(flat_.first_gate).data(),
                flip_flops * limbs_per_slot_ * sizeof(std::uint64_t));
    settled_ = false;
}

std::span<const std::uint64_t> GateEngine::net_lanes(Net net) {
    if (net >= flat_.first_gate) settle();
    return slot(program_.slots[net]);
}

Bits GateEngine::output(int port, int lane) {
    Bits bits(static_cast<int>(flat_.outputs[port].size()));
    for (int i = 0; i < bits.width(); ++i) bits.set(i, value(flat_.outputs[port][i], lane));
    return bits;
}

Bits GateEngine::register_value(int index, int lane) {
    Bits bits(static_cast<int>(flat_.registers[index + 1] - flat_.registers[index]));
    for (int i = 0; i < bits.width(); ++i) bits.set(i, value(flat_.registers[index] + i, lane));
    return bits;
}

std::span<std::uint64_t> GateEngine::slot(std::uint32_t index) {
    auto* const limbs = reinterpret_cast<std::uint64_t*>(memory_.data());
    return {limbs + std::size_t{index} * limbs_per_slot_,
            static_cast<std::size_t>(limbs_per_slot_)};
}

bool GateEngine::value(Net net, int lane) {
    return (net_lanes(net)[lane / 64] >> (lane % 64) & 1) != 0;
}

void GateEngine::settle() {
    if (settled_) return;
    runner_(program_.runs.data(), program_.runs.size(), program_.stream.data(), memory_.data());
    settled_ = true;
}

}  // namespace gfsim::circuit
