// Arm's AMBA AXI (IHI 0022) and APB (IHI 0024) specifications give the rules that these keep.

#include "circuit/bus/interface.hpp"
#include "circuit/bus/register_file.hpp"
#include "circuit/operations.hpp"

namespace gfsim::circuit {
namespace {

constexpr int protection_bits = 3;

/// The setup and access phases are the register file's two clocks, so there is no wait state.
void add_apb(Builder& c, const BlockPtr& core, const BusInterface& bus) {
    const Word is_selected = c.input("psel", 1);
    const Word sets_up = is_selected & ~c.input("penable", 1);
    const Word is_write = c.input("pwrite", 1);
    const Word address = c.input("paddr", registers::address_bits);
    c.input("pprot", protection_bits);
    const RegisterAnswers answers =
        add_register_file(c, core, bus,
                          {.write = {sets_up & is_write, address},
                           .read = {sets_up & ~is_write, address},
                           .write_data = c.input("pwdata", bus.data_bits),
                           .write_strobes = c.input("pstrb", bus.data_bytes())});
    c.output("pready", c.ones(1));
    c.output("prdata", answers.read_data);
    c.output("pslverr", answers.write_is_refused | answers.read_is_refused);
}

/// AXI's writes or its reads. A request must stay until it is taken, so it needs no buffer: it is
/// decoded while it waits, and taken in the next clock. Every output comes from a flip-flop.
class AxiSide {
public:
    /// `channel` is that of the response.
    AxiSide(Builder& c, const std::string& channel)
        : c_(c),
          channel_(channel),
          takes_(c.reg(channel + "_takes", 1)),
          responds_(c.reg(channel + "_responds", 1)) {}

    /// Gives the first clock of an access, which waits until its response will have room.
    Word begins(Word is_requested) const {
        const Word is_taken = c_.input("s_axi_" + channel_ + "ready", 1);
        const Word first_clock = is_requested & ~takes_ & (~responds_ | is_taken);
        takes_.reset_to(0).next(first_clock);
        responds_.reset_to(0).next(takes_ | (responds_ & ~is_taken));
        return first_clock;
    }

    Word ready() const { return takes_; }

    /// Keeps a value of the second clock for the response.
    Word kept(const std::string& name, Word value) const {
        return c_.reg(channel_ + "_" + name, value.width()).reset_to(0).when(takes_, value);
    }

    /// OKAY is 0, and SLVERR 2.
    void respond(Word is_refused) const {
        c_.output("s_axi_" + channel_ + "resp", place(kept("is_error", is_refused), 1, 2));
        c_.output("s_axi_" + channel_ + "valid", responds_);
    }

private:
    Builder& c_;
    std::string channel_;
    Register takes_;
    Register responds_;
};

void add_axi4_lite(Builder& c, const BlockPtr& core, const BusInterface& bus) {
    const AxiSide writes(c, "b");
    const AxiSide reads(c, "r");
    RegisterRequests requests;
    requests.write.address = c.input("s_axi_awaddr", registers::address_bits);
    c.input("s_axi_awprot", protection_bits);
    const Word has_address = c.input("s_axi_awvalid", 1);
    requests.write_data = c.input("s_axi_wdata", bus.data_bits);
    requests.write_strobes = c.input("s_axi_wstrb", bus.data_bytes());
    requests.write.begins = writes.begins(has_address & c.input("s_axi_wvalid", 1));
    requests.read.address = c.input("s_axi_araddr", registers::address_bits);
    c.input("s_axi_arprot", protection_bits);
    requests.read.begins = reads.begins(c.input("s_axi_arvalid", 1));

    const RegisterAnswers answers = add_register_file(c, core, bus, requests);
    c.output("s_axi_awready", writes.ready());
    c.output("s_axi_wready", writes.ready());
    writes.respond(answers.write_is_refused);
    c.output("s_axi_arready", reads.ready());
    c.output("s_axi_rdata", reads.kept("data", answers.read_data));
    reads.respond(answers.read_is_refused);
}

}  // namespace

Block behind_bus(const BlockPtr& core, const BusInterface& bus) {
    Builder c("bus");
    const Section section(c, "front_end", Role::support);
    (bus.is_axi() ? add_axi4_lite : add_apb)(c, core, bus);
    c.declare({.bus = std::make_shared<const BusInterface>(bus), .load = "", .end = "irq"});
    return c.finish();
}

}  // namespace gfsim::circuit
