"""Prints the Verilog of a digit-serial multiplier in GF(2^32), written in Amaranth."""

from amaranth import Module, Mux, Signal, Value
from amaranth.back import verilog

M = 32
DIGIT_BITS = 4
MODULUS_TAIL = 0x8D  # x^32 + x^7 + x^3 + x^2 + 1


def times_x(element: Value) -> Value:
    return (element << 1)[:M] ^ Mux(element[-1], MODULUS_TAIL, 0)


def multiplier() -> tuple[Module, list[Signal]]:
    """The module and its ports."""
    module = Module()
    go = Signal()
    valid = Signal()
    left = Signal(M)
    right = Signal(M)
    product = Signal(M)
    multiplicand = Signal(M)
    digits = Signal(M)
    digits_left = Signal(range(M // DIGIT_BITS + 1))

    partial = product
    for bit in range(M - 1, M - 1 - DIGIT_BITS, -1):
        before, partial = partial, Signal(M)
        module.d.comb += partial.eq(times_x(before) ^ Mux(digits[bit], multiplicand, 0))

    module.d.sync += valid.eq((digits_left == 1) & ~go)
    with module.If(go):
        module.d.sync += [multiplicand.eq(left), digits.eq(right), product.eq(0)]
        module.d.sync += digits_left.eq(M // DIGIT_BITS)
    with module.Elif(digits_left != 0):
        module.d.sync += [product.eq(partial), digits.eq(digits << DIGIT_BITS)]
        module.d.sync += digits_left.eq(digits_left - 1)
    return module, [go, left, right, valid, product]


if __name__ == "__main__":
    top, ports = multiplier()
    print(verilog.convert(top, name="mine", ports=ports, emit_src=False))
