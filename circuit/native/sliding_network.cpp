#include "circuit/native/sliding_network.hpp"

namespace gfsim::circuit::native {
namespace {

/// The cost of bytes grows with the slices, and that of words hardly does.
constexpr int max_slices_by_bytes = 16;

}  // namespace

SlidingNetwork::SlidingNetwork(Assembler& code, const Node& node, const SlidingOperands& operands)
    : code_(code),
      enables_(code.arena().limbs(operands.enables.limb_count())),
      frame_{node.form(),
             node.width,
             Windows(code, operands.a.width, node.form().a_slides ? operands.enables.width : 1),
             Windows(code, operands.b.width, operands.enables.width),
             {enables_, operands.enables.width},
             code.arena().limbs(words_for(node.width))} {}

void SlidingNetwork::write_call(const SlidingOperands& operands, Limb* out) {
    // Much of a systolic array is idle at any time.
    Xbyak::Label idle;
    Xbyak::Label end;
    for (const Value factor : {operands.enables, operands.a}) {
        code_.test_zero(factor);
        code_.jz(idle);
    }
    frame_.b.write_repetition(operands.b);
    frame_.a.write_repetition(operands.a);
    code_.copy_limbs(operands.enables.limbs, enables_, operands.enables.limb_count());
    code_.call(entry_);
    Sum sum(operands.addend);
    sum.add(Value{frame_.result, frame_.width});
    code_.store(sum, out, words_for(frame_.width));
    code_.jmp(end);
    code_.L(idle);
    code_.store(Sum(operands.addend), out, words_for(frame_.width));
    code_.L(end);
}

void SlidingNetwork::write_subroutine() {
    const SlidingForm& form = frame_.form;
    code_.L(entry_);
    frame_.b.write_copies();
    if (form.a_slides) frame_.a.write_copies();
    const bool by_bytes = form.a_slides && form.output == SlidingForm::Output::diagonal &&
                          frame_.enables.width <= max_slices_by_bytes;
    by_bytes ? slide_by_bytes(code_, frame_) : slide_by_words(code_, frame_);
    code_.ret();
}

}  // namespace gfsim::circuit::native
