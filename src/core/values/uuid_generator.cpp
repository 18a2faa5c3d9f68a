#include "core/values/uuid_generator.hpp"

#include <boost/uuid/random_generator.hpp>

namespace worldtree::detail {
namespace {

std::mt19937_64 make_seeded_engine() {
    boost::uuids::random_generator_pure system_generator;
    const auto words = std::bit_cast<std::array<std::uint32_t, 8>>(
        std::array{system_generator(), system_generator()});
    std::seed_seq seed(words.begin(), words.end());
    return std::mt19937_64(seed);
}

}  // namespace

UuidGenerator::UuidGenerator() : engine_(make_seeded_engine()) {}

}  // namespace worldtree::detail
