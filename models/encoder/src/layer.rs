use bincode::{Decode, Encode};

use crate::array::{Array, Attention};
use crate::dropout::Dropout;
use crate::{Linear, Norm};

/// One transformer layer, normalised after each residual sum as in BERT.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Layer<A = Vec<f32>> {
    pub query: Linear<A>,
    pub key_value: Linear<A>,
    pub attended: Linear<A>,
    pub attention_norm: Norm<A>,
    pub expand: Linear<A>,
    pub contract: Linear<A>,
    pub output_norm: Norm<A>,
    pub head_size: usize,
    /// The means of each two neighbouring rows enter it, in place of the rows.
    pub paired: bool,
    /// Computes one row a sentence: the mean of its tokens, attending to them all.
    pub pooled: bool,
}

/// What the backward pass needs from the forward pass.
pub(crate) struct Trace<A: Array> {
    means: Option<A>,
    queries: A,
    keys_values: A,
    weights: A::Weights,
    heads: A,
    attention_sum: A,
    middle: A,
    expanded: A,
    activated: A,
    output_sum: A,
    dropout: Dropout,
}

impl<A: Array> Layer<A> {
    pub(crate) fn forward(&self, input: &A, lengths: &[usize], dropout: Dropout) -> (A, Trace<A>) {
        let means = self.pooled.then(|| input.mean_rows(lengths));
        let asking = means.as_ref().unwrap_or(input);
        let (queries, keys_values) = (self.query.forward(asking), self.key_value.forward(input));
        let (heads, weights) = A::attend(self.attention(&queries, &keys_values, lengths));
        let mut attention_sum = dropout.apply(self.attended.forward(&heads));
        attention_sum.add(asking);
        let middle = attention_sum.normalised(&self.attention_norm);

        let expanded = self.expand.forward(&middle);
        let activated = expanded.gelu();
        let mut output_sum = dropout.next().apply(self.contract.forward(&activated));
        output_sum.add(&middle);
        let output = output_sum.normalised(&self.output_norm);
        (
            output,
            Trace {
                means,
                queries,
                keys_values,
                weights,
                heads,
                attention_sum,
                middle,
                expanded,
                activated,
                output_sum,
                dropout,
            },
        )
    }

    /// Takes the output's gradient and gives the input's, adding the parameters' to `gradient`.
    pub(crate) fn backward(
        &self,
        input: &A,
        lengths: &[usize],
        trace: Trace<A>,
        mut errors: A,
        gradient: &mut Self,
    ) -> A {
        errors.through_norm(&trace.output_sum, &self.output_norm, &mut gradient.output_norm);
        let mut to_expanded = A::zeros(trace.activated.size());
        let dropped = trace.dropout.next().apply(errors.clone());
        self.contract.backward(&trace.activated, &dropped, &mut gradient.contract, &mut to_expanded);
        to_expanded.through_gelu(trace.expanded);
        self.expand.backward(&trace.middle, &to_expanded, &mut gradient.expand, &mut errors);

        errors.through_norm(&trace.attention_sum, &self.attention_norm, &mut gradient.attention_norm);
        let mut to_heads = A::zeros(trace.heads.size());
        self.attended.backward(
            &trace.heads,
            &trace.dropout.apply(errors.clone()),
            &mut gradient.attended,
            &mut to_heads,
        );
        let attention = self.attention(&trace.queries, &trace.keys_values, lengths);
        let (to_queries, to_keys_values) = to_heads.through_attention(attention, &trace.weights);
        self.query.backward(
            trace.means.as_ref().unwrap_or(input),
            &to_queries,
            &mut gradient.query,
            &mut errors,
        );
        if self.pooled {
            errors = errors.spread_means(lengths);
        }
        self.key_value.backward(input, &to_keys_values, &mut gradient.key_value, &mut errors);
        errors
    }

    pub(crate) fn parameters(&mut self) -> impl Iterator<Item = &mut A> {
        let linears =
            [&mut self.query, &mut self.key_value, &mut self.attended, &mut self.expand, &mut self.contract];
        let norms = [&mut self.attention_norm, &mut self.output_norm];
        let linears = linears.into_iter().flat_map(|linear| [&mut linear.weights, &mut linear.bias]);
        linears.chain(norms.into_iter().flat_map(|norm| [&mut norm.gain, &mut norm.bias]))
    }

    pub(crate) fn map<B>(&self, convert: impl Fn(&A) -> B + Copy) -> Layer<B> {
        Layer {
            query: self.query.map(convert),
            key_value: self.key_value.map(convert),
            attended: self.attended.map(convert),
            attention_norm: self.attention_norm.map(convert),
            expand: self.expand.map(convert),
            contract: self.contract.map(convert),
            output_norm: self.output_norm.map(convert),
            head_size: self.head_size,
            paired: self.paired,
            pooled: self.pooled,
        }
    }

    fn attention<'a>(&self, queries: &'a A, keys_values: &'a A, lengths: &'a [usize]) -> Attention<'a, A> {
        let Self { pooled, head_size, .. } = *self;
        Attention { queries, keys_values, lengths, pooled, head_size, inner: self.query.outputs() }
    }
}
