#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/tree/slot.hpp"
#include "worldtree/timer.hpp"
#include "worldtree/uuid.hpp"
#include "worldtree/value.hpp"

namespace worldtree::detail {

/// The types of named record that an object can have besides its properties. The tree journals,
/// clones and tracks all of them uniformly, and treats those of higher layers as opaque.
enum class RecordType : std::uint8_t {
    data,        ///< `DataRecord`, by the caller's name.
    alias,       ///< `AliasRecord`, by label.
    contents,    ///< `ContentsRecord`, with an empty name.
    timer,       ///< `TimerRecord`, by the timer's name.
    source,      ///< `SourceRecord` of `stats`, by source key.
    guard,       ///< `GuardRecord` of `access`, by the guard's name.
    exposure,    ///< `ExposureRecord` of `access`, by the text of the exposed node's UUID.
    components,  ///< `ComponentsRecord`, with an empty name.
};

/// A record is immutable once attached, so the journal and clones share it.
struct AttachedRecord {
    virtual ~AttachedRecord() = default;

    FeatureFlags features = 0;  ///< The flags that attaching it sets on an object.
};

using RecordPtr = std::shared_ptr<const AttachedRecord>;

class DataRecord : public AttachedRecord {
public:
    static constexpr RecordType record_type = RecordType::data;
    explicit DataRecord(Value data) : value_(std::move(data)) {}
    /// Data can be large and is rarely read, so a store may defer `decode` until the first read.
    explicit DataRecord(std::function<Value()> decode) : decode_(std::move(decode)) {}

    [[nodiscard]] const Value& get_value() const {
        if (decode_) {
            value_ = decode_();
            decode_ = nullptr;
        }
        return value_;
    }

    /// None until the data has been decoded. Never allocates.
    [[nodiscard]] const Value& get_value_if_decoded() const { return value_; }

private:
    mutable Value value_;
    mutable std::function<Value()> decode_;
};

struct AliasRecord : AttachedRecord {
    static constexpr RecordType record_type = RecordType::alias;
    explicit AliasRecord(const Uuid& target) : node(target) { features = feature::has_aliases; }

    Uuid node;
};

struct ContentsRecord : AttachedRecord {
    static constexpr RecordType record_type = RecordType::contents;
    ContentsRecord() { features = feature::has_contents; }

    struct ContentEntry {
        Slot prototype;  // It cannot be destroyed while it is listed.
        std::uint32_t count;
        Symbol compartment;
    };
    std::vector<ContentEntry> entries;
};

struct TimerRecord : AttachedRecord {
    static constexpr RecordType record_type = RecordType::timer;
    TimerRecord() { features = feature::has_timers; }

    std::string name;
    std::string handler;
    Duration due{};  ///< Absolute game time, or the remaining time if `paused`.
    std::optional<Duration> period;
    Value data;
    bool paused = false;  ///< True if and only if its node is parked.
    /// Among timers with the same due time, expiries fire last, so a boost that ends at 10 s still
    /// applies to a tick at 10 s. Remaining ties fire in start order.
    bool is_expiry = false;
    std::uint64_t sequence = 0;
};

struct RecordKey {
    RecordType type;
    std::string name;

    friend auto operator<=>(const RecordKey&, const RecordKey&) = default;
};

/// One object's records, sorted by type and name.
using RecordMap = std::map<RecordKey, RecordPtr>;

}  // namespace worldtree::detail
