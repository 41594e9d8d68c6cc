#include "circuit/estimate/clock_sample.hpp"

#include <algorithm>
#include <cmath>

namespace gfsim::circuit {
namespace {

constexpr int group_lanes = TimedEngine::group_lanes;

/// One word of a port or a register in each lane; or, transposed, the lanes of each of its bits.
using Square = std::array<std::uint64_t, group_lanes>;

void transpose(Square& square) {
    std::uint64_t low = 0x00000000ffffffff;
    for (int half = group_lanes / 2; half > 0; half /= 2, low ^= low << half) {
        for (int row = 0; row < group_lanes; row = (row + half + 1) & ~half) {
            const std::uint64_t swapped = (square[row] >> half ^ square[row + half]) & low;
            square[row] ^= swapped << half;
            square[row + half] ^= swapped;
        }
    }
}

/// The inputs and registers of 64 clocks.
class Snapshots {
public:
    explicit Snapshots(const FlatNetlist& flat) : flat_(flat) {
        for (const std::vector<Net>* starts : {&flat.inputs, &flat.registers}) {
            for (std::size_t i = 0; i + 1 < starts->size(); ++i) {
                for (Net net = (*starts)[i]; net < (*starts)[i + 1]; net += group_lanes)
                    first_nets_.push_back(net);
            }
        }
        squares_.resize(first_nets_.size());
        first_nets_.push_back(flat.first_gate);
    }

    void take(WordEngine& engine, int lane) {
        auto square = squares_.begin();
        const auto add = [&](std::span<const std::uint64_t> words) {
            for (const std::uint64_t word : words) (*square++)[lane] = word;
        };
        for (int port = 0; port + 1 < std::ssize(flat_.inputs); ++port)
            add(engine.input_words(port));
        for (int reg = 0; reg + 1 < std::ssize(flat_.registers); ++reg)
            add(engine.register_words(reg));
    }

    void move_to(std::vector<TimedEngine::Lanes>& nets, int group) {
        nets[high_net][group] = ~std::uint64_t{0};
        for (std::size_t i = 0; i < squares_.size(); ++i) {
            transpose(squares_[i]);
            for (Net net = first_nets_[i]; net < first_nets_[i + 1]; ++net)
                nets[net][group] = squares_[i][net - first_nets_[i]];
        }
    }

private:
    const FlatNetlist& flat_;
    std::vector<Net> first_nets_;
    std::vector<Square> squares_;
};

/// Ascending, and counted from the start of a group's operations.
std::array<std::int64_t, group_lanes> choose_clocks(int operations, double interval_cycles,
                                                    std::mt19937_64& generator) {
    std::array<std::int64_t, group_lanes> clocks{};
    for (int lane = 0; lane < group_lanes; ++lane) {
        // The standard's distributions differ from one library to another.
        const double uniform = std::ldexp(static_cast<double>(generator() >> 32), -32);
        const double phase = (lane + uniform) / group_lanes;
        clocks[lane] = static_cast<std::int64_t>((lane % operations + phase) * interval_cycles);
    }
    std::ranges::sort(clocks);
    // An edge cannot be taken again.
    for (int lane = 1; lane < group_lanes; ++lane)
        clocks[lane] = std::max(clocks[lane], clocks[lane - 1] + 1);
    return clocks;
}

}  // namespace

ClockSample sample_clocks(OperationStream& stream, const FlatNetlist& flat, double interval_cycles,
                          std::mt19937_64& generator) {
    // Each lane has an operation of its own, unless they are long or the design is huge.
    const double clocks_for_a_group =
        std::clamp<double>(1e8 / static_cast<double>(flat.net_count()), group_lanes, 1024);
    const int operations = static_cast<int>(
        std::min<double>(std::ceil(clocks_for_a_group / interval_cycles), group_lanes));
    ClockSample sample{std::vector<TimedEngine::Lanes>(flat.first_gate),
                       std::vector<TimedEngine::Lanes>(flat.first_gate)};
    Snapshots before(flat);
    Snapshots after(flat);
    for (int group = 0; group < TimedEngine::groups; ++group) {
        const std::int64_t start = stream.edges();
        const auto clocks = choose_clocks(operations, interval_cycles, generator);
        for (int lane = 0; lane < group_lanes; ++lane) {
            stream.advance(start + clocks[lane] - stream.edges());
            before.take(stream.engine(), lane);
            stream.advance();
            after.take(stream.engine(), lane);
        }
        stream.advance(start + std::llround(operations * interval_cycles) - stream.edges());
        before.move_to(sample.before, group);
        after.move_to(sample.after, group);
    }
    return sample;
}

}  // namespace gfsim::circuit
