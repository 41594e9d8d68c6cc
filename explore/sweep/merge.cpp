#include "explore/sweep/merge.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/store/store.hpp"
#include "explore/sweep/publish.hpp"
#include "explore/sweep/synthesis.hpp"

namespace gfsim::explore {
namespace {

namespace fs = std::filesystem;

struct ShardFolder {
    std::string folder;
    Manifest manifest;
    std::size_t rows;
};

void require_same_sweep(const ShardFolder& first, const ShardFolder& other) {
    const std::string both = fmt::format("{} and {}", first.folder, other.folder);
    if (first.manifest.version != other.manifest.version) {
        throw BadInput(fmt::format("{} are from different versions of gfsim, {} and {}", both,
                                   quote(first.manifest.version), quote(other.manifest.version)));
    }
    if (first.manifest.identity != other.manifest.identity) {
        throw BadInput(both + " are shards of different configs");
    }
    if (first.manifest.shard.count != other.manifest.shard.count) {
        throw BadInput(fmt::format("{} split the sweep differently, into {} and {} shards", both,
                                   first.manifest.shard.count, other.manifest.shard.count));
    }
}

void require_each_once(const std::vector<ShardFolder>& shards) {
    constexpr std::size_t max_named = 50;
    const int count = shards.front().manifest.shard.count;
    std::vector<std::vector<std::string>> folders(count);
    for (const ShardFolder& shard : shards)
        folders[shard.manifest.shard.index - 1].push_back(shard.folder);
    std::vector<std::string> missing;
    for (int i = 0; i < count; ++i) {
        if (folders[i].empty()) missing.push_back(fmt::format("{}/{}", i + 1, count));
    }
    if (missing.size() > max_named) {
        missing[max_named] = fmt::format("and {} more", missing.size() - max_named);
        missing.resize(max_named + 1);
    }
    if (!missing.empty()) {
        throw BadInput(fmt::format("missing shard{} {}", missing.size() > 1 ? "s" : "",
                                   boost::join(missing, ", ")));
    }
    for (int i = 0; i < count; ++i) {
        if (folders[i].size() == 1) continue;
        throw BadInput(fmt::format("shard {}/{} is given more than once: {}", i + 1, count,
                                   boost::join(folders[i], ", ")));
    }
}

// One store is open at a time, since there may be more shards than a process has descriptors.
std::vector<ShardFolder> inspect(const std::vector<std::string>& folders, const fs::path& out) {
    std::vector<ShardFolder> shards;
    for (const std::string& folder : folders) {
        if (std::error_code ignored; fs::equivalent(folder, out, ignored)) {
            throw BadInput(
                fmt::format("{} is both a shard and --out; merge into another folder", folder));
        }
        Store store(folder, Store::Access::read);
        shards.push_back({folder, read_manifest(store), store.rows().size()});
        require_same_sweep(shards.front(), shards.back());
    }
    require_each_once(shards);
    return shards;
}

}  // namespace

int merge_shards(const std::vector<std::string>& folders, const fs::path& out, bool with_report) {
    const std::vector<ShardFolder> shards = inspect(folders, out);
    std::vector<Digest> rows;
    for (const ShardFolder& shard : shards) rows.resize(rows.size() + shard.rows);

    Store merged(out, Store::Access::write);
    for (const ShardFolder& shard : shards) {
        Store store(shard.folder, Store::Access::read);
        std::size_t row = shard.manifest.shard.index - 1;
        for (const Digest& key : store.rows()) {
            merged.put(key, store.at(key));
            rows.at(row) = key;
            row += shards.size();
        }
    }
    Manifest manifest = shards.front().manifest;
    manifest.shard = {};
    if (manifest.synthesizes_front) forget_synthesis_off_front(merged, rows, manifest.goals);
    return publish(merged, rows, manifest, with_report);
}

}  // namespace gfsim::explore
