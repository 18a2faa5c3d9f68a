#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <vector>

namespace worldtree::navigation {

struct Point {
    int x = 0;
    int y = 0;

    friend Point operator+(Point left, Point right) { return {left.x + right.x, left.y + right.y}; }
    friend Point operator-(Point left, Point right) { return {left.x - right.x, left.y - right.y}; }
    friend Point operator-(Point point) { return {-point.x, -point.y}; }
    friend Point operator*(Point left, Point right) { return {left.x * right.x, left.y * right.y}; }
    friend bool operator==(Point, Point) = default;
};

struct PointHash {
    std::size_t operator()(Point point) const noexcept {
        return static_cast<std::size_t>(point.x) * 0x9e3779b1U + static_cast<std::size_t>(point.y);
    }
};

inline Point get_componentwise_min(Point a, Point b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y)};
}
inline Point get_componentwise_max(Point a, Point b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y)};
}

/// The number of orthogonal or diagonal steps from `a` to `b`.
inline int get_chebyshev_distance(Point a, Point b) {
    return std::max(std::abs(a.x - b.x), std::abs(a.y - b.y));
}

/// The cells that a line from `a` to `b` crosses, excluding its endpoints.
inline std::vector<Point> collect_cells_between(Point a, Point b) {
    std::vector<Point> cells;
    const int step_count = get_chebyshev_distance(a, b);
    for (int step = 1; step < step_count; ++step) {
        const Point scaled = (b - a) * Point{step, step};
        const Point truncated_cell = a + Point{scaled.x / step_count, scaled.y / step_count};
        const auto get_remainder_sign = [step_count](int numerator) {
            return (numerator % step_count > 0) - (numerator % step_count < 0);
        };
        const Point rounded_cell =
            truncated_cell + Point{get_remainder_sign(scaled.x), get_remainder_sign(scaled.y)};
        cells.push_back(truncated_cell);
        if (rounded_cell != truncated_cell) {
            cells.push_back(rounded_cell);
        }
    }
    return cells;
}

/// Packs rectangles in order into rows. A row exceeds `width` only if a single rectangle does.
class ShelfPacker {
public:
    ShelfPacker(int width, int gap) : width_(width), gap_(gap) {}

    /// Returns the top left corner assigned to a rectangle of `size`.
    Point add_rectangle(Point size) {
        if (next_corner_.x > 0 && next_corner_.x + size.x > width_) {
            next_corner_ = {0, extent_.y + gap_};
        }
        const Point corner = next_corner_;
        extent_ = get_componentwise_max(extent_, corner + size);
        next_corner_.x += size.x + gap_;
        return corner;
    }

private:
    int width_;
    int gap_;
    Point next_corner_;
    Point extent_;
};

}  // namespace worldtree::navigation
