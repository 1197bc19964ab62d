//! A strict partial order that grows, and shrinks again in reverse.

/// A moment: a step of a run, or a step of the attacker's reasoning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment(pub u32);

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Vertex {
    /// The latest edge that leaves it.
    edge: u32,
    entering: u32,
    /// The number of the last walk that met it.
    walk: u64,
}

#[derive(Clone, Copy)]
struct Edge {
    from: Moment,
    to: Moment,
    /// The edge before it that leaves the same vertex.
    previous: u32,
}

#[derive(Default)]
pub struct Order {
    vertices: Vec<Vertex>,
    edges: Vec<Edge>,
    walks: u64,
    pending: Vec<Moment>,
}

impl Order {
    /// The numbers of moments and of edges.
    pub fn size(&self) -> (usize, usize) {
        (self.vertices.len(), self.edges.len())
    }

    pub fn shrink(&mut self, (vertices, edges): (usize, usize)) {
        for edge in self.edges.drain(edges..).rev() {
            self.vertices[edge.from.0 as usize].edge = edge.previous;
            self.vertices[edge.to.0 as usize].entering -= 1;
        }
        self.vertices.truncate(vertices);
    }

    /// The first of `count` new moments with consecutive numbers.
    pub fn moments(&mut self, count: usize) -> Moment {
        let first = self.vertices.len();
        self.vertices.resize(first + count, Vertex { edge: NONE, entering: 0, walk: 0 });
        Moment(first as u32)
    }

    /// A new moment that precedes `later`.
    pub fn moment_before(&mut self, later: Moment) -> Moment {
        let moment = self.moments(1);
        self.connect(moment, later);
        moment
    }

    /// Puts `from` before `to`, unless that makes a cycle.
    pub fn precede(&mut self, from: Moment, to: Moment) -> bool {
        !self.reaches(to, from) && self.connect(from, to)
    }

    /// Puts each of the moments before `to` that makes no cycle.
    pub fn precede_where_possible(&mut self, mut moments: Vec<Moment>, to: Moment) {
        moments.sort_unstable_by_key(|moment| moment.0);
        moments.dedup();
        self.mark_from(to);
        moments.retain(|&moment| !self.is_marked(moment));
        moments.into_iter().for_each(|from| _ = self.connect(from, to));
    }

    fn connect(&mut self, from: Moment, to: Moment) -> bool {
        let previous = std::mem::replace(&mut self.vertices[from.0 as usize].edge, self.edges.len() as u32);
        self.vertices[to.0 as usize].entering += 1;
        self.edges.push(Edge { from, to, previous });
        true
    }

    /// Is `from` the same as `to`, or before it?
    pub fn reaches(&mut self, from: Moment, to: Moment) -> bool {
        from == to || self.vertices[to.0 as usize].entering > 0 && self.walk(from, Some(to))
    }

    /// Marks all that is at or after `from`, for [`Order::is_marked`].
    pub fn mark_from(&mut self, from: Moment) {
        self.walk(from, None);
    }

    pub fn is_marked(&self, moment: Moment) -> bool {
        self.vertices[moment.0 as usize].walk == self.walks
    }

    fn walk(&mut self, from: Moment, target: Option<Moment>) -> bool {
        self.walks += 1;
        self.pending.clear();
        self.pending.push(from);
        self.vertices[from.0 as usize].walk = self.walks;
        while let Some(moment) = self.pending.pop() {
            let mut next = self.vertices[moment.0 as usize].edge;
            while let Some(edge) = self.edges.get(next as usize) {
                if Some(edge.to) == target {
                    return true;
                } else if std::mem::replace(&mut self.vertices[edge.to.0 as usize].walk, self.walks) != self.walks {
                    self.pending.push(edge.to);
                }
                next = edge.previous;
            }
        }
        false
    }

    /// The moments up to each of `ends` in turn, in an order that extends this one and puts each as late as it can.
    pub fn linear(&self, ends: impl IntoIterator<Item = Moment>) -> Vec<Moment> {
        let mut edges: Vec<(u32, Moment)> = self.edges.iter().map(|edge| (edge.to.0, edge.from)).collect();
        edges.sort_by_key(|&(to, _)| to);
        let (mut linear, mut seen) = (Vec::new(), vec![false; self.vertices.len()]);
        for end in ends {
            let mut pending = vec![(end, false)];
            while let Some((moment, is_ready)) = pending.pop() {
                if is_ready {
                    linear.push(moment);
                } else if !std::mem::replace(&mut seen[moment.0 as usize], true) {
                    pending.push((moment, true));
                    let entering = &edges[edges.partition_point(|&(to, _)| to < moment.0)..];
                    let count = self.vertices[moment.0 as usize].entering as usize;
                    pending.extend(entering[..count].iter().rev().map(|&(_, from)| (from, false)));
                }
            }
        }
        linear
    }
}
