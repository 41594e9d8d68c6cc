#include "models/verify/stream_conformance.hpp"

#include <fmt/core.h>

#include <deque>
#include <limits>

#include "base/errors.hpp"
#include "circuit/driver.hpp"
#include "circuit/verify/lockstep.hpp"

namespace gfsim::models {
namespace {

class StreamTrial {
public:
    StreamTrial(const arch::Design& design, const circuit::Circuit& circuit, Generator& generator,
                Isa isa)
        : top_(circuit.top()),
          operation_(find_operation(design.operation())),
          reference_(reference_for(design)),
          generator_(generator),
          engines_(circuit, circuit::FlatNetlist(circuit::LoweredCircuit(circuit)), isa),
          driver_(top_, engines_),
          ports_(driver_.ports()) {}

    void run() {
        reset();
        when_ = "back to back";
        send(random_inputs(long_blocks + below(long_blocks)));
        send(under_same_key(random_inputs(1)));
        send(random_inputs(2 + below(3)));

        when_ = "with stalls";
        stalls_ = true;
        send(under_same_key(random_inputs(long_blocks + below(3))));
        send(random_inputs(1 + below(8)));
        const std::vector<Values> edge_cases = reference_.edge_cases();
        if (!edge_cases.empty()) send(edge_cases[below(static_cast<int>(edge_cases.size()))]);
        drain();

        when_ = "after a reset in mid-operation";
        for (const int offers : {1, 2 + below(4), 7}) {
            send(random_inputs(6), offers);
            for (int edge = below(8); edge > 0; --edge) clock();
            reset();
            send(random_inputs(1 + below(4)));
            drain();
        }
    }

private:
    /// More than any core has in flight.
    static constexpr int long_blocks = 17;

    int below(int limit) { return static_cast<int>(generator_() % limit); }

    Values random_inputs(int blocks) {
        return random_message(operation_, reference_, blocks, generator_);
    }

    Values under_same_key(Values inputs) const {
        inputs[ports_.stream.key.name] = key_;
        return inputs;
    }

    /// A new key is offered together with the first block, which it must go before.
    void send(const Values& inputs, int most_offers = std::numeric_limits<int>::max()) {
        const bool has_new_key = key_ != inputs.at(ports_.stream.key.name);
        key_ = inputs.at(ports_.stream.key.name);
        std::deque<circuit::Offer> offers = offers_for(ports_, in_datapath(reference_, inputs));
        if (std::ssize(offers) > most_offers) offers.resize(most_offers);
        if (offers.size() > 1) {
            if (has_new_key) offers[1].key = offers[0].key;
            offers.pop_front();
        }
        for (const circuit::Offer& offer : offers) {
            while (stalls_ && below(3) == 0) clock();
            for (offer_ = offer; !offer_.is_empty();) clock();
            waited_ = 0;
        }
        if (offers.back().is_last) awaited_.push_back(inputs);
    }

    void drain() {
        while (!awaited_.empty()) clock();
        clock();
    }

    /// A block that is offered before a key must wait.
    void reset() {
        driver_.reset();
        awaited_.clear();
        key_ = {};
        result_waits_ = false;
        offer_ = {.block = Bits(ports_.stream.block.width)};
        for (int edge = 0; edge < 3; ++edge) clock();
        if (!offer_.block) fail("a block is taken without a key");
        offer_ = {};
        driver_.reset();
    }

    /// The ports that are not valid carry noise.
    void clock() {
        if (++waited_ > reference_.max_latency_cycles) fail("the stream stands still");
        for (const circuit::Ports::Data& port : ports_.operands)
            engines_.set_input(port.index, Bits::random(port.width, generator_));
        if (!offer_.block) offer_.is_last = below(2) == 0;
        offer_.accepts_result = !stalls_ || below(3) == 0;
        const auto outputs = [&] {
            std::vector<Bits> values(top_.outputs.size());
            for (int i = 0; i < values.size(); ++i) values[i] = engines_.output(i);
            return values;
        };
        const std::vector<Bits> before = outputs();
        driver_.present(offer_);
        if (outputs() != before) fail("an output follows an input within a clock");
        check_result();
        driver_.exchange(offer_);
    }

    void check_result() {
        const circuit::Ports::Data& port = ports_.results.front();
        const Bits actual = engines_.output(port.index);
        if (!driver_.has_ended()) {
            if (result_waits_) fail("a result is withdrawn before it is taken");
            if (!operation_.secret_inputs.empty() && !actual.is_zero())
                fail("the result's port is not zero while it is not valid");
            return;
        }
        if (awaited_.empty()) fail("a result is valid without a message");
        const Bits expected = reference_.compute(awaited_.front()).at(port.name);
        if (reference_.from_datapath(port.name, actual) != expected) {
            std::string operands;
            for (const auto& [name, value] : awaited_.front())
                operands += " " + name + "=" + value_text(operation_, value);
            fail(fmt::format("{} is {}, not {}, for{}", port.name, value_text(operation_, actual),
                             value_text(operation_, expected), operands));
        }
        result_waits_ = !offer_.accepts_result;
        if (offer_.accepts_result) awaited_.pop_front();
    }

    [[noreturn]] void fail(const std::string& problem) const {
        throw CircuitError(fmt::format("block '{}': {}, {}", top_.name, when_, problem));
    }

    const circuit::Block& top_;
    const Operation& operation_;
    Reference reference_;
    Generator& generator_;
    circuit::Lockstep engines_;
    circuit::Driver<circuit::Lockstep> driver_;
    const circuit::Ports& ports_;

    std::string when_ = "after reset";
    bool stalls_ = false;
    circuit::Offer offer_;
    /// The last that was sent.
    Bits key_;
    /// The inputs of the messages that have ended, and whose results have not been taken.
    std::deque<Values> awaited_;
    bool result_waits_ = false;
    std::int64_t waited_ = 0;
};

}  // namespace

void check_stream(const arch::Design& design, const circuit::Circuit& circuit, Generator& generator,
                  Isa isa) {
    StreamTrial(design, circuit, generator, isa).run();
}

}  // namespace gfsim::models
