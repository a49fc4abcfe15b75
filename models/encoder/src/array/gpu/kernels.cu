// The GPU's side of `Array`, whose methods say what each kernel does. No kernel uses atomics, so a run repeats.

#define KERNEL extern "C" __global__ void
#define THREADS 256
#define WARP 32
#define WARPS (THREADS / WARP)
#define MOST_TOKENS 128
#define WIDEST_HEAD 64

__device__ size_t thread() { return (size_t)blockIdx.x * THREADS + threadIdx.x; }
__device__ int lane() { return threadIdx.x % WARP; }

__device__ float warp_sum(float value) {
  for (int gap = WARP / 2; gap; gap /= 2) value += __shfl_xor_sync(~0u, value, gap);
  return value;
}

__device__ float warp_max(float value) {
  for (int gap = WARP / 2; gap; gap /= 2) value = fmaxf(value, __shfl_xor_sync(~0u, value, gap));
  return value;
}

// A thread for each value.

KERNEL add(float *sum, const float *other, size_t size) {
  if (thread() < size) sum[thread()] += other[thread()];
}

KERNEL gelu(float *out, const float *input, size_t size) {
  if (thread() < size) out[thread()] = input[thread()] * 0.5f * (1 + erff(input[thread()] * 0.70710678f));
}

KERNEL through_gelu(float *errors, const float *input, size_t size) {
  if (thread() >= size) return;
  float x = input[thread()];
  errors[thread()] *= 0.5f * (1 + erff(x * 0.70710678f)) + x * 0.39894228f * __expf(-0.5f * x * x);
}

KERNEL mask(float *values, unsigned seed, unsigned threshold, float boost, size_t size) {
  unsigned hash = seed + (unsigned)thread();
  hash = (hash ^ hash >> 16) * 0x85ebca6bu;
  hash = (hash ^ hash >> 13) * 0xc2b2ae35u;
  if (thread() < size) values[thread()] *= (hash ^ hash >> 16) < threshold ? 0 : boost;
}

struct AdamStep { float gradient_scale, rate, weight_decay, betas[2], corrections[2]; };

KERNEL descend(float *weights, const float *gradient, float *momenta, float *variances, AdamStep step, size_t size) {
  size_t at = thread();
  if (at >= size) return;
  float slope = gradient[at] * step.gradient_scale;
  float momentum = momenta[at] = step.betas[0] * momenta[at] + (1 - step.betas[0]) * slope;
  float variance = variances[at] = step.betas[1] * variances[at] + (1 - step.betas[1]) * slope * slope;
  float stride = momentum * step.corrections[0] / (sqrtf(variance * step.corrections[1]) + 1e-8f);
  weights[at] -= step.rate * (stride + step.weight_decay * weights[at]);
}

// A thread for each partial sum.

KERNEL add_squares(float *sums, const float *__restrict__ values, size_t size) {
  float sum = 0;
  for (size_t at = thread(); at < size; at += gridDim.x * THREADS) sum += values[at] * values[at];
  sums[thread()] += sum;
}

// A block for eight columns.

KERNEL add_rows(float *sums, const float *__restrict__ values, size_t rows, size_t width) {
  __shared__ float parts[THREADS];
  int column = blockIdx.x * 8 + threadIdx.x % 8;
  float sum = 0;
  if (column < width) {
#pragma unroll 8
    for (size_t row = threadIdx.x / 8; row < rows; row += THREADS / 8) sum += values[row * width + column];
  }
  parts[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x >= 8 || column >= width) return;
  for (int part = threadIdx.x + 8; part < THREADS; part += 8) sum += parts[part];
  sums[column] += sum;
}

// A block for each row, or each run of rows.

KERNEL repeat(float *rows, const float *__restrict__ row, size_t width) {
  for (int column = threadIdx.x; column < width; column += THREADS) rows[blockIdx.x * width + column] = row[column];
}

KERNEL mean_rows(float *means, const float *__restrict__ rows, const size_t *starts, size_t width) {
  size_t first = starts[blockIdx.x], end = starts[blockIdx.x + 1];
  for (int column = threadIdx.x; column < width; column += THREADS) {
    float sum = 0;
    for (size_t row = first; row < end; row++) sum += rows[row * width + column];
    means[blockIdx.x * width + column] = sum / (end - first);
  }
}

KERNEL spread_means(float *rows, const float *__restrict__ means, const size_t *starts, size_t width) {
  size_t first = starts[blockIdx.x], end = starts[blockIdx.x + 1];
  for (int column = threadIdx.x; column < width; column += THREADS)
    for (size_t row = first; row < end; row++)
      rows[row * width + column] = means[blockIdx.x * width + column] / (end - first);
}

// A warp for each row.

// The mean, and the reciprocal of the standard deviation.
__device__ float2 moments(const float *row, float epsilon, int width) {
  float sum = 0, squares = 0;
  for (int at = lane(); at < width; at += WARP) sum += row[at];
  float mean = warp_sum(sum) / width;
  for (int at = lane(); at < width; at += WARP) squares += (row[at] - mean) * (row[at] - mean);
  return make_float2(mean, rsqrtf(warp_sum(squares) / width + epsilon));
}

KERNEL normalise(float *__restrict__ out, const float *__restrict__ input, const float *__restrict__ gain,
                 const float *__restrict__ bias, float epsilon, size_t rows, size_t width) {
  size_t row = thread() / WARP;
  if (row >= rows) return;
  out += row * width, input += row * width;
  float2 moment = moments(input, epsilon, width);
  for (int at = lane(); at < width; at += WARP) out[at] = (input[at] - moment.x) * moment.y * gain[at] + bias[at];
}

// Leaves in `to_gain` each row's part of the gain's gradient.
KERNEL through_norm(float *__restrict__ errors, float *__restrict__ to_gain, const float *__restrict__ input,
                    const float *__restrict__ gain, float epsilon, size_t rows, size_t width) {
  size_t row = thread() / WARP;
  if (row >= rows) return;
  errors += row * width, to_gain += row * width, input += row * width;
  float2 moment = moments(input, epsilon, width);
  float error = 0, product = 0;
  for (int at = lane(); at < width; at += WARP) {
    to_gain[at] = errors[at] * (input[at] - moment.x) * moment.y;
    error += errors[at] * gain[at];
    product += to_gain[at] * gain[at];
  }
  error = warp_sum(error) / width, product = warp_sum(product) / width;
  for (int at = lane(); at < width; at += WARP)
    errors[at] = (errors[at] * gain[at] - error - (input[at] - moment.x) * moment.y * product) * moment.y;
}

// A block for each head of each sentence.

struct Shape { int pooled, head_size, heads, longest; };

// This block's part of the arrays that have a row for each query, for each key, and for each query's weights.
struct Head {
  int queries, keys, size, query_stride, key_stride, weight_stride;
  size_t query_at, key_at, value_at, weight_at;
  float scale;

  __device__ Head(const size_t *starts, Shape shape) {
    size_t first_key = starts[blockIdx.x], first_query = shape.pooled ? blockIdx.x : first_key;
    keys = starts[blockIdx.x + 1] - first_key, queries = shape.pooled ? 1 : keys, size = shape.head_size;
    query_stride = shape.heads * size, key_stride = 2 * query_stride, weight_stride = shape.heads * shape.longest;
    query_at = first_query * query_stride + blockIdx.y * size;
    key_at = first_key * key_stride + blockIdx.y * size, value_at = key_at + query_stride;
    weight_at = first_query * weight_stride + blockIdx.y * shape.longest;
    scale = rsqrtf(size);
  }

  // The product of each query's row of `left` with each key's row of `right`.
  __device__ void dots(float *out, const float *left, const float *right) {
    __shared__ float held[MOST_TOKENS][WIDEST_HEAD + 1];
    for (int at = threadIdx.x; at < keys * size; at += THREADS)
      held[at / size][at % size] = right[at / size * key_stride + at % size];
    __syncthreads();
    for (int at = threadIdx.x; at < queries * keys; at += THREADS) {
      const float4 *fours = (const float4 *)(left + at / keys * query_stride);
      const float *key = held[at % keys];
      float sum = 0;
      for (int depth = 0; depth < size; depth += 4) {
        float4 four = fours[depth / 4];
        sum += four.x * key[depth] + four.y * key[depth + 1] + four.z * key[depth + 2] + four.w * key[depth + 3];
      }
      out[at / keys * weight_stride + at % keys] = sum;
    }
    __syncthreads();
  }

  // For each query, a weighted sum of the keys' rows; or, `by_key`, the other way round.
  __device__ void mix(float *out, const float *weights, const float *rows, bool by_key) {
    int count = by_key ? keys : queries, terms = by_key ? queries : keys;
    int out_stride = by_key ? key_stride : query_stride, row_stride = by_key ? query_stride : key_stride;
    int across = by_key ? 1 : weight_stride, along = by_key ? weight_stride : 1, fours = size / 4;
    for (int at = threadIdx.x; at < count * fours; at += THREADS) {
      int row = at / fours, column = at % fours * 4;
      float4 sum = make_float4(0, 0, 0, 0);
      for (int term = 0; term < terms; term++) {
        float weight = weights[row * across + term * along];
        float4 four = *(const float4 *)(rows + term * row_stride + column);
        sum.x += weight * four.x, sum.y += weight * four.y, sum.z += weight * four.z, sum.w += weight * four.w;
      }
      *(float4 *)(out + row * out_stride + column) = sum;
    }
  }
};

KERNEL attend(float *out, float *weights, const float *queries, const float *keys_values, const size_t *starts,
              Shape shape) {
  Head head(starts, shape);
  weights += head.weight_at;
  head.dots(weights, queries + head.query_at, keys_values + head.key_at);
  for (int query = threadIdx.x / WARP; query < head.queries; query += WARPS) {
    float *row = weights + query * head.weight_stride, highest = -1e30f, total = 0;
    for (int key = lane(); key < head.keys; key += WARP) highest = fmaxf(highest, row[key]);
    highest = warp_max(highest);
    for (int key = lane(); key < head.keys; key += WARP) total += row[key] = __expf((row[key] - highest) * head.scale);
    total = warp_sum(total);
    for (int key = lane(); key < head.keys; key += WARP) row[key] /= total;
  }
  __syncthreads();
  head.mix(out + head.query_at, weights, keys_values + head.value_at, false);
}

KERNEL through_attention(float *to_queries, float *to_keys_values, float *to_scores, const float *errors,
                         const float *weights, const float *queries, const float *keys_values,
                         const size_t *starts, Shape shape) {
  Head head(starts, shape);
  weights += head.weight_at, to_scores += head.weight_at, errors += head.query_at;
  head.mix(to_keys_values + head.value_at, weights, errors, true);
  head.dots(to_scores, errors, keys_values + head.value_at);
  for (int query = threadIdx.x / WARP; query < head.queries; query += WARPS) {
    const float *shares = weights + query * head.weight_stride;
    float *row = to_scores + query * head.weight_stride, expected = 0;
    for (int key = lane(); key < head.keys; key += WARP) expected += row[key] * shares[key];
    expected = warp_sum(expected);
    for (int key = lane(); key < head.keys; key += WARP) row[key] = (row[key] - expected) * shares[key] * head.scale;
  }
  __syncthreads();
  head.mix(to_keys_values + head.key_at, to_scores, queries + head.query_at, true);
  head.mix(to_queries + head.query_at, to_scores, keys_values + head.key_at, false);
}
