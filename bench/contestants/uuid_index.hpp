#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid.hpp>
#include <cstddef>
#include <cstring>

namespace worldtree::bench {

using PeerUuid = boost::uuids::uuid;
using UuidGenerator = boost::uuids::random_generator_mt19937;

/// Uses the leading bytes of a random UUID as its hash, which is many times faster than Boost's.
struct UuidHash {
    std::size_t operator()(const PeerUuid& uuid) const noexcept {
        std::size_t bits = 0;
        std::memcpy(&bits, uuid.begin(), sizeof bits);
        return bits;
    }
};

/// The UUID index that an application must add to a peer library.
template <class Entity>
using UuidIndex = boost::unordered_flat_map<PeerUuid, Entity, UuidHash>;

}  // namespace worldtree::bench
