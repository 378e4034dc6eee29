// The memory of one parse. tree-sitter cannot be stopped in the middle of a step, and on some junk
// one step takes minutes. All such steps allocate, so the allocator is what stops them, by
// throwing; and since it owns all that the parser holds, nothing leaks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory_resource>

namespace testsift {

class ParserHeap {
 public:
  struct OverBudget : std::exception {};

  // While one lives, tree-sitter's allocations on this thread come from the heap.
  class Use {
   public:
    explicit Use(ParserHeap& heap);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();
  };

  // Each byte allocated costs one unit of the budget.
  explicit ParserHeap(int64_t budget) : budget_(budget) {}

  void charge(int64_t units) { budget_ -= units; }
  void check_budget() const {
    if (budget_ < 0) throw OverBudget();
  }

  // As malloc, realloc and free. With no heap in use, as for a cursor, memory is the usual kind.
  static void* allocate(size_t size);
  static void* resize(void* memory, size_t size);
  static void release(void* memory);

 private:
  struct Block;

  Block* take_block(size_t size);

  int64_t budget_;
  std::pmr::monotonic_buffer_resource memory_{size_t{32} << 10};
  std::array<Block*, 80> free_lists_{};  // By size.
};

}  // namespace testsift
