#pragma once

#include <memory>

#include "core/access/rule.hpp"
#include "core/tree/records.hpp"
#include "worldtree/guard.hpp"

namespace worldtree::detail {

struct GuardRecord : AttachedRecord {
    static constexpr RecordType record_type = RecordType::guard;

    Guard guard;  ///< The saved part of the record.
    Rule rule;
};

/// Throws if `guard` is invalid or its rule does not parse.
std::shared_ptr<const GuardRecord> make_guard(const Guard& guard);

/// Attached to the viewer.
struct ExposureRecord : AttachedRecord {
    static constexpr RecordType record_type = RecordType::exposure;
    explicit ExposureRecord(Access granted_access) : access(granted_access) {
        features = feature::has_exposures;
    }

    Access access;
};

}  // namespace worldtree::detail
