#pragma once

#include <catch2/catch.hpp>
#include <functional>
#include <systemc>

#include "arch/design.hpp"

// What the tests of the SystemC models share.

namespace gfsim::test {

inline const std::vector<std::string> none;

inline sc_core::sc_time ns(int count) {
    return {static_cast<double>(count), sc_core::SC_NS};
}

/// Four clocks for a product in the AES field.
inline arch::Design aes_multiplier() {
    return arch::resolve("pb-digit-serial", {{"poly", "8,4,3,1,0"}, {"d", "2"}});
}

/// Runs a function as a thread.
class Script : public sc_core::sc_module {
public:
    bool finished = false;

    SC_HAS_PROCESS(Script);
    Script(const sc_core::sc_module_name& name, std::function<void()> body)
        : sc_module(name), body_(std::move(body)) {
        SC_THREAD(run);
    }

private:
    void run() {
        body_();
        finished = true;
    }

    std::function<void()> body_;
};

inline void run_script(const std::function<void()>& body) {
    const Script script("script", body);
    sc_core::sc_start();
    CHECK(script.finished);
}

}  // namespace gfsim::test
