// Moving tiles between global memory and UB. An input arrives with its broadcasts written out.
#pragma once

#include "tile_scratch.h"

namespace tiled {

// Vector instructions and copies take a bool as a byte.
template <typename T>
struct Stored {
    using Type = T;
};

template <>
struct Stored<bool> {
    using Type = uint8_t;
};

template <typename Declared>
class Operand {
public:
    using T = typename Stored<Declared>::Type;

    __aicore__ inline void Init(GM_ADDR address, const TensorLayout& own, const Layout& whole) {
        global.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
        tensor = &own;
        layout = &whole;
#if __NPU_ARCH__ == 2201
        if (own.bypassesL2 != 0) {
            global.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
        }
#endif
    }

    // Its part of a queue's buffer.
    __aicore__ inline LocalTensor<T> In(const LocalTensor<uint8_t>& buffer) const {
        return buffer[tensor->ubOffset].template ReinterpretCast<T>();
    }

protected:
    __aicore__ inline bool Has(uint32_t axis) const { return (tensor->axes >> axis & 1) != 0; }

    // How many of the tile's rows it has.
    __aicore__ inline uint32_t RowsOf(const Tile& tile) const { return Has(0) ? tile.rows : 1; }

    __aicore__ inline uint64_t RowStart(const Tile& tile) const {
        uint64_t row = 0;
        for (uint32_t axis = layout->axisCount; axis-- > 0;) {
            row = Has(axis) ? row * layout->axes[axis] + tile.index[axis] : row;
        }
        return row * tensor->columns;
    }

    // DataCopy would drop a tail of under 32 bytes; DataCopyPad moves any length.
    __aicore__ inline static AscendC::DataCopyExtParams Run(uint32_t count) {
        return AscendC::DataCopyExtParams(1, count * sizeof(T), 0, 0, 0);
    }

    // Rows that follow each other in global memory, and are `pitch` apart in UB.
    __aicore__ inline static AscendC::DataCopyExtParams Rows(uint32_t rows, uint32_t width, uint32_t pitch,
                                                             bool inwards) {
        if (rows == 1 || width == pitch) {
            return Run(rows * width);
        }
        const uint32_t gap = (pitch - width) * sizeof(T) / kBlockBytes;
        return AscendC::DataCopyExtParams(rows, width * sizeof(T), inwards ? 0 : gap, inwards ? gap : 0, 0);
    }

    GlobalTensor<T> global;
    const TensorLayout* tensor = nullptr;
    const Layout* layout = nullptr;
};

template <typename Declared>
class Input : public Operand<Declared> {
public:
    using T = typename Operand<Declared>::T;

    __aicore__ inline void CopyIn(const LocalTensor<uint8_t>& buffer, const Span& tile, Scratch& /*scratch*/) {
        Load(this->In(buffer), tile.offset, this->Run(tile.count));
    }

    __aicore__ inline LocalTensor<T> Take(const LocalTensor<uint8_t>& buffer, const Span& /*tile*/,
                                          Scratch& /*scratch*/) {
        return this->In(buffer);
    }

    // A resident input goes to its own place. The queue's EnQue orders that copy too, as it is on the same pipe.
    __aicore__ inline void CopyIn(const LocalTensor<uint8_t>& buffer, const Tile& tile, Scratch& scratch) {
        const uint64_t columns = this->tensor->columns;
        const uint64_t offset = this->RowStart(tile) + (columns == 1 ? 0 : tile.column);
        const uint32_t width = columns == 1 ? 1 : tile.WidthOf(columns);
        isFresh = width > 0 && !(IsResident() && offset == loadedOffset);
        if (!isFresh) {
            return;
        }
        if (IsResident() && loadedOffset != kNothing) {
            Order<AscendC::HardEvent::V_MTE2>();
        }
        loadedOffset = offset;
        const uint32_t rows = this->RowsOf(tile);
        Load(Place(buffer, scratch), offset,
             columns == 1 ? this->Run(rows) : this->Rows(rows, width, tile.pitch, true));
    }

    // Once the buffer is dequeued: repeats what was loaded along the axes that the tensor lacks.
    __aicore__ inline LocalTensor<T> Take(const LocalTensor<uint8_t>& buffer, const Tile& tile, Scratch& scratch) {
        const LocalTensor<T> local = Place(buffer, scratch);
        if (!isFresh) {
            return local;
        }
        uint32_t rows = this->RowsOf(tile);
        if (this->tensor->columns == 1) {
            scratch.Spread(local, local, rows, tile.pitch);
        }
        for (const uint32_t wanted = IsResident() ? this->layout->tileRows : tile.rows; rows < wanted; rows *= 2) {
            const uint32_t copied = static_cast<uint32_t>(Least(rows, wanted - rows));
            AscendC::DataCopy(local[rows * tile.pitch], local, copied * tile.pitch);
        }
        return local;
    }

private:
    static constexpr uint64_t kNothing = UINT64_MAX;

    __aicore__ inline bool IsResident() const { return this->tensor->isResident != 0; }

    __aicore__ inline LocalTensor<T> Place(const LocalTensor<uint8_t>& buffer, const Scratch& scratch) const {
        return IsResident() ? scratch.At<T>(this->tensor->ubOffset) : this->In(buffer);
    }

    __aicore__ inline void Load(const LocalTensor<T>& local, uint64_t offset,
                                const AscendC::DataCopyExtParams& extent) {
        AscendC::DataCopyPad(local, this->global[offset], extent, AscendC::DataCopyPadExtParams<T>());
    }

    uint64_t loadedOffset = kNothing;
    bool isFresh = false;
};

// What a tile holds of an output: an element for each of its own, or one for each of its rows.
enum class Holds { Elements, RowValues };

template <typename Declared, Holds holds = Holds::Elements>
class Output : public Operand<Declared> {
public:
    __aicore__ inline void CopyOut(const LocalTensor<uint8_t>& buffer, const Span& tile) {
        AscendC::DataCopyPad(this->global[tile.offset], this->In(buffer), this->Run(tile.count));
    }

    __aicore__ inline void CopyOut(const LocalTensor<uint8_t>& buffer, const Tile& tile) {
        const uint32_t width = tile.WidthOf(this->tensor->columns);
        if (width == 0 || IsRepeat(tile)) {
            return;
        }
        const uint32_t rows = this->RowsOf(tile);
        AscendC::DataCopyPad(this->global[this->RowStart(tile) + tile.column], this->In(buffer),
                             holds == Holds::RowValues ? this->Run(rows) : this->Rows(rows, width, tile.pitch, false));
    }

private:
    // An output that lacks an axis is the same all along it, and only the first tile there writes it.
    __aicore__ inline bool IsRepeat(const Tile& tile) const {
        for (uint32_t axis = 0; axis < this->layout->axisCount; ++axis) {
            if (!this->Has(axis) && tile.index[axis] != 0) {
                return true;
            }
        }
        return false;
    }
};

// All inputs share the buffers of one queue, and all outputs those of another: a core has too few events to give each
// of many tensors its own.
class Queues {
public:
    __aicore__ inline void Init(AscendC::TPipe& pipe, const Layout& layout) {
        pipe.InitBuffer(in, layout.buffers, layout.inBytes);
        pipe.InitBuffer(out, layout.buffers, layout.outBytes);
    }

    template <typename AnyTile, typename... Inputs>
    __aicore__ inline void CopyIn(const AnyTile& tile, Scratch& scratch, Inputs&... inputs) {
        const LocalTensor<uint8_t> buffer = in.AllocTensor<uint8_t>();
        (inputs.CopyIn(buffer, tile, scratch), ...);
        in.EnQue(buffer);
    }

    template <typename AnyTile, typename... Outputs>
    __aicore__ inline void CopyOut(const AnyTile& tile, Outputs&... outputs) {
        LocalTensor<uint8_t> buffer = out.DeQue<uint8_t>();
        (outputs.CopyOut(buffer, tile), ...);
        out.FreeTensor(buffer);
    }

    AscendC::TQue<AscendC::TPosition::VECIN, 1> in;
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> out;
};

}  // namespace tiled
