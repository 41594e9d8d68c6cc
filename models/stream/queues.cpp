#include "models/stream/queues.hpp"

#include <algorithm>
#include <cstring>

#include "base/integers.hpp"

namespace gfsim::models {

int packed_bytes(const std::vector<Core::Port>& ports) {
    int bytes = 0;
    for (const Core::Port& port : ports) bytes += ceil_div(port.width, 8);
    return bytes;
}

void pack(std::span<const Bits> values, std::span<unsigned char> bytes) {
    for (const Bits& value : values) {
        const std::size_t size = ceil_div(value.width(), 8);
        std::memcpy(bytes.data(), value.words().data(), size);
        bytes = bytes.subspan(size);
    }
}

void unpack(std::span<const unsigned char> bytes, std::span<Bits> values) {
    for (Bits& value : values) {
        const std::size_t size = ceil_div(value.width(), 8);
        std::memcpy(value.mutable_words().data(), bytes.data(), size);
        value.mutable_words().back() &= ~std::uint64_t{0} >> (-value.width() & 63);
        bytes = bytes.subspan(size);
    }
}

Queues::Queues(const Core& core, int depth)
    : operand_bytes_(packed_bytes(core.inputs())),
      result_bytes_(packed_bytes(core.outputs())),
      depth_(std::max(depth, 0)) {
    for (const Core::Port& port : core.inputs()) blank_operands_.emplace_back(port.width);
}

bool Queues::write(std::span<const unsigned char> bytes) {
    if (bytes.size() / operand_bytes_ > room()) return false;
    for (; !bytes.empty(); bytes = bytes.subspan(operand_bytes_)) {
        unpack(bytes, operands_.emplace_back(blank_operands_));
    }
    return true;
}

bool Queues::read(std::span<unsigned char> bytes) {
    if (bytes.size() / result_bytes_ > results_.size()) return false;
    for (; !bytes.empty(); bytes = bytes.subspan(result_bytes_)) {
        pack(results_.front(), bytes);
        results_.pop_front();
    }
    return true;
}

std::size_t Queues::room() const {
    return depth_ - operands_.size() - in_flight_ - results_.size();
}

std::uint64_t Queues::status() const {
    return results_.size() | room() << 32;
}

std::optional<Queues::Entry> Queues::take() {
    if (operands_.empty()) return std::nullopt;
    Entry next = std::move(operands_.front());
    operands_.pop_front();
    ++in_flight_;
    return next;
}

void Queues::deliver(Entry results) {
    --in_flight_;
    results_.push_back(std::move(results));
}

void Queues::abandon() {
    operands_.clear();
    in_flight_ = 0;
}

void Queues::clear() {
    abandon();
    results_.clear();
}

}  // namespace gfsim::models
