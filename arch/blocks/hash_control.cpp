#include "arch/blocks/hash_control.hpp"

#include "arch/blocks/timer.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

/// Each bit of `starts`, so many clocks later.
Word product_ends(Builder& c, Word starts, const HashControl::Shape& shape) {
    if (shape.is_pipelined) {
        const Register tokens = c.reg("tokens", shape.product_clocks).reset_to(0);
        return tokens.next(
            resize(circuit::concat({starts, tokens}), tokens.width()))[tokens.width() - 1];
    }
    Builder inner("product_timer");
    const Timer timer(inner, shape.product_clocks - 1);
    const BlockPtr block = share(inner.finish());
    std::vector<Word> ends(starts.width());
    for (int i = 0; i < ends.size(); ++i) {
        const Child child = c.instantiate("timer_" + std::to_string(i), block);
        ends[i] = child.connect("start", starts[i])["done"];
    }
    return concat(ends);
}

/// Gives each product to the next multiplier.
Word in_turn(Builder& c, Word issues, int multipliers) {
    if (multipliers == 1) return issues;
    const Register turn = c.reg("turn", multipliers).reset_to(1);
    return times(issues, turn.when(issues, rotate(turn, 1)));
}

}  // namespace

HashControl::HashControl(Builder& c, const Protocol::Stream& stream, const Shape& shape) {
    const int ways = shape.ways;
    c.declare({.load = stream.message.valid(), .end = stream.result.valid(), .stream = stream});
    const Section control(c, "control", Role::support);
    const Word key_valid = c.input(stream.key.valid(), 1);
    const Word valid = c.input(stream.message.valid(), 1);
    const Word last = c.input(stream.message.last(), 1);
    const Word accept = c.input(stream.result.ready(), 1);

    // The phases, of which one is high.
    const auto flag = [&](const char* name) { return c.reg(name, 1).reset_to(0); };
    const Register idle = c.reg("idle", 1).reset_to(1);
    const Register keying = flag("keying");
    const Register seeding = flag("seeding");
    const Register absorbing = flag("absorbing");
    const Register folding = flag("folding");
    const Register landing = flag("landing");
    const Register storing = flag("storing");
    const Register offering = flag("offering");
    const Register has_key = flag("has_key").when(keying, 1);
    const Word for_key =
        ways > 1 ? Word(c.reg("for_key", 1).when(keying, 1).when(absorbing, 0)) : c.zeros(1);

    // By sum: it is part of the message, and it awaits a product. Products come in order.
    const Register live = c.reg("live", ways).reset_to(0);
    const Register awaits = c.reg("awaits", ways).reset_to(0);
    const Wire ends = c.wire("ends", shape.multipliers());
    const Word served = times(any(ends), awaits & ~shift_down(awaits, 1)).named("served");
    const Word unserved = (awaits ^ served).named("unserved");
    const Word oldest_is_whole = ~unserved[ways - 1];
    const Word all_are_whole = oldest_is_whole & ~unserved[0];

    // A message ends with one step for each way, which leaves no sum live.
    const Register ending = c.reg("ending", ways + 1);
    // With a way for each clock of a product, the oldest is always whole in time.
    const Word ready = ways >= shape.product_clocks ? Word(absorbing)
                                                    : (absorbing & oldest_is_whole).named("ready");
    const Word takes_block = ready & valid;
    // The steps that the core takes by itself are decided a clock ahead, which keeps them off the
    // path from tvalid.
    const Register may_fold = flag("may_fold");
    const Register steps_alone = flag("steps_alone");
    const Word is_seeded = ways > 1 ? seeding & live[ways - 2] : c.zeros(1);
    const Word seeds = ways > 1 ? keying ^ seeding : c.zeros(1);
    const Word fold_step = (may_fold & ~ending[ways]).named("fold_step");
    const Word has_folded = may_fold & ending[ways];
    const Word feeds = (takes_block ^ seeds).named("feeds");
    const Word step = (takes_block ^ steps_alone).named("step");
    const Word issues = step & live[ways - 1];

    live.when(step, resize(circuit::concat({feeds, live}), ways));
    awaits.next(select(takes_block, resize(circuit::concat({live[ways - 1], unserved}), ways),
                       unserved ^ place(fold_step & live[ways - 1], ways - 1, ways)));
    ending.when(~folding, 1).when(may_fold, shift_up(ending, 1));
    const Word started = in_turn(c, issues, shape.multipliers());
    ends.drive(product_ends(c, started, shape));

    const Word is_free = idle | (offering & accept);
    const Word begins = valid & has_key;
    const Word message_ends = takes_block & last;
    const Word stays_free = is_free & ~key_valid;
    idle.next((stays_free & ~begins) | (ways > 1 ? storing : keying));
    const Word will_key = is_free & key_valid;
    const Word will_seed = seeds & ~is_seeded;
    const Word will_fold = folding & ~may_fold & all_are_whole;
    keying.next(will_key);
    seeding.next(will_seed);
    may_fold.next(will_fold);
    steps_alone.next(
        circuit::sum({ways > 1 ? will_key : c.zeros(1), will_seed, will_fold & ~ending[ways]}));
    absorbing.next((stays_free & begins) | (absorbing & ~message_ends));
    folding.next(either({message_ends, is_seeded, folding & ~has_folded}));
    landing.next(has_folded);
    storing.next(landing & for_key);
    offering.next((landing & ~for_key) | (offering & ~accept));

    c.output(stream.key.ready(), keying);
    c.output(stream.message.ready(), ready);
    c.output(stream.result.valid(), offering);

    const auto delayed = [&](const char* name, Word value) {
        return c.reg(name, value.width()).next(value);
    };
    takes_blocks = absorbing;
    takes_key = keying;
    shifts = delayed("shifts", repeat(step, ways));
    // No product ends in a step that the core takes by itself.
    lands = delayed("lands", select(takes_block, shift_up(served, 1), served));
    completes_oldest = delayed("completes_oldest", served[ways - 1]);
    folds = delayed("folds", folding);
    stores_power = storing;
    starts = delayed("starts", started);
    returns = delayed("returns", ends);
}

}  // namespace gfsim::arch
